package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/crashpoint"
	"aocitray/backend/platform/digest"
	"aocitray/backend/progress"
)

// Want describes a file by its hash, so it may come from anywhere.
type Want struct {
	URL, SHA256 string
	// Path holds the file as far as it has come. Only a nil error from File says that it is whole.
	Path  string
	Limit int64
	// Step is reported with the progress.
	Step i18n.Message
}

// File downloads a file, going on from what an earlier try left.
func (c Client) File(ctx context.Context, want Want) error {
	if digest.Matches(want.Path, want.SHA256) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(want.Path), 0o700); err != nil {
		return err
	}
	resumed := size(want.Path) > 0
	if err := c.fetchToEnd(ctx, want); err != nil {
		return err
	}
	if digest.Matches(want.Path, want.SHA256) {
		return nil
	}
	if err := os.Remove(want.Path); err != nil {
		return err
	}
	if resumed {
		// The wrong bytes may be another server's, so this one gets a try of its own.
		return c.File(ctx, want)
	}
	return fault.New("download_mismatch")
}

// fetchToEnd asks again after a cut or a stall, for as long as each try gets further.
func (c Client) fetchToEnd(ctx context.Context, want Want) error {
	for {
		before := size(want.Path)
		err := c.extend(ctx, want)
		code := fault.Code(err)
		interrupted := code == fault.DownloadCut || code == fault.DownloadStalled
		if !interrupted || size(want.Path) <= before {
			return err
		}
	}
}

// extend asks for the rest of the file once.
func (c Client) extend(ctx context.Context, want Want) error {
	have := size(want.Path)
	header := http.Header{"Accept-Encoding": {"identity"}}
	if have > 0 {
		header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	progress.Report(ctx, progress.Update{Step: want.Step, Done: have})
	answer, err := c.open(ctx, want.URL, header, false)
	if err != nil {
		return err
	}
	defer answer.close()
	if have > 0 && answer.StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return nil // We have it all.
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if !answer.continuesFrom(have) {
		if err := answer.refusal(); err != nil {
			return err
		}
		// The server sends the whole file, so start over.
		have = 0
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	meter := &meter{ctx: ctx, update: progress.Update{Step: want.Step, Done: have}}
	if answer.ContentLength > 0 {
		meter.update.Total = have + answer.ContentLength
	}
	tooLarge := fault.New("download_too_large", "host", answer.host)
	if meter.update.Total > want.Limit {
		return tooLarge
	}
	if err := crashpoint.Reach("write " + want.Path); err != nil {
		return err
	}
	file, err := os.OpenFile(want.Path, flags, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(io.MultiWriter(file, meter), io.LimitReader(answer.body, want.Limit-have+1))
	err = errors.Join(err, file.Close())
	if meter.update.Done > want.Limit {
		return errors.Join(tooLarge, os.Remove(want.Path))
	}
	return err
}

// continuesFrom reports whether an answer is the rest of a file, from that byte on.
func (a *answer) continuesFrom(offset int64) bool {
	wanted := fmt.Sprintf("bytes %d-", offset)
	return a.StatusCode == http.StatusPartialContent && strings.HasPrefix(a.Header.Get("Content-Range"), wanted)
}

// meter reports the bytes that are written to it as progress.
type meter struct {
	ctx    context.Context
	update progress.Update
}

func (m *meter) Write(data []byte) (int, error) {
	m.update.Done += int64(len(data))
	progress.Report(m.ctx, m.update)
	return len(data), nil
}

func size(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}
