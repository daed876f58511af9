package api

import (
	"crypto/rand"
	"maps"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// Long enough for a browser's first start on a slow computer.
const ticketLife = 2 * time.Minute

// tickets sign a browser in. The link that we open is on the browser's command line, where other
// programs and logs can read it, so it holds a ticket that works once, and not the token.
type tickets struct {
	mu     sync.Mutex
	expiry map[string]time.Time
}

func newTickets() *tickets { return &tickets{expiry: map[string]time.Time{}} }

func (t *tickets) issue(now time.Time) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.expiry, func(_ string, expiry time.Time) bool { return now.After(expiry) })
	ticket := rand.Text()
	t.expiry[ticket] = now.Add(ticketLife)
	return ticket
}

func (t *tickets) redeem(ticket string, now time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	expiry, issued := t.expiry[ticket]
	delete(t.expiry, ticket)
	return issued && now.Before(expiry)
}

// routeSignIn adds the two steps of apiclient.Address.OpenInBrowser.
func (s Server) routeSignIn(routes *http.ServeMux) {
	issued := newTickets()
	routes.HandleFunc("POST /api/app.ticket", s.signedIn(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, issued.issue(time.Now()))
	}))
	routes.HandleFunc("GET /sign-in", func(w http.ResponseWriter, r *http.Request) {
		// With no token the page says that it is signed out, and how to open it again.
		page := "/"
		if issued.redeem(r.URL.Query().Get("ticket"), time.Now()) {
			page += "?token=" + url.QueryEscape(s.Token)
		}
		http.Redirect(w, r, page, http.StatusSeeOther) // The browser keeps the link's #page.
	})
}
