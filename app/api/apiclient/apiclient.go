// Package apiclient reaches the running resident from our other processes.
package apiclient

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"aocitray/backend/desktop"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/filelock"
	"aocitray/backend/store"
)

// PageShown is the line that the window prints once the person can see a page. The resident waits for it.
const PageShown = "the page is shown"

// Address is where the resident listens, and the token of this launch.
type Address struct {
	// Host is 127.0.0.1 with the port.
	Host  string `json:"host"`
	Token string `json:"token"`
}

// LockPath is held by the one resident of a data folder.
func LockPath(s *store.Store) string { return s.LockPath(store.ResidentLock) }

// FilePath is the owner-only file in which the resident leaves its address.
func FilePath(s *store.Store) string { return s.Path(store.ResidentFile) }

// Find returns the address of the resident, if one is running and has begun to listen.
func Find(s *store.Store) (address Address, found bool) {
	if !filelock.Held(LockPath(s)) {
		return address, false
	}
	data, err := atomicfile.Read(FilePath(s))
	if err != nil {
		return address, false
	}
	err = json.Unmarshal(data, &address)
	return address, err == nil
}

// SignInLink signs a browser in for as long as the resident runs. Keep it off command lines.
func (a Address) SignInLink(page string) string {
	return "http://" + a.Host + "/?token=" + a.Token + "#" + page
}

// OneTimeLink is a SignInLink that works once, and only for a short while.
func (a Address) OneTimeLink(ctx context.Context, page string) (string, error) {
	var ticket string
	if err := a.Call(ctx, "app.ticket", struct{}{}, &ticket); err != nil {
		return "", err
	}
	return "http://" + a.Host + "/sign-in?ticket=" + ticket + "#" + page, nil
}

// OpenInBrowser shows a page in the person's browser, signed in.
func (a Address) OpenInBrowser(ctx context.Context, page string) error {
	link, err := a.OneTimeLink(ctx, page)
	if err != nil {
		return err
	}
	return desktop.Open(link)
}

// Call runs an operation. response may be nil. A failure of the operation is its fault.Error.
func (a Address) Call(ctx context.Context, operation string, request, response any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+a.Host+"/api/"+operation, bytes.NewReader(body))
	if err != nil {
		return err
	}
	post.Header.Set("Authorization", "Bearer "+a.Token)
	answer, err := http.DefaultClient.Do(post)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		problem := fault.New(fault.Unexpected)
		_ = json.NewDecoder(answer.Body).Decode(problem)
		return problem
	}
	if response == nil {
		return nil
	}
	return json.NewDecoder(answer.Body).Decode(response)
}
