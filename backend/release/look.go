package release

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/version"
)

const (
	maxListSize = 8 << 20
	maxReleases = 10
	maxNotes    = 6000
)

// Release is a version of aoci that can be installed.
type Release struct {
	Version string `json:"version"`
	// Notes are the authors' Markdown, perhaps cut or absent. Show them as text. Page has them in full.
	Notes       string    `json:"notes"`
	Page        string    `json:"page"`
	PublishedAt time.Time `json:"published_at,omitzero"`
	// Untested is true for a version that is newer than the one this app was made for.
	Untested bool  `json:"untested"`
	Links    Links `json:"links"`
}

// listing is what the last look for releases found.
type listing struct {
	download.Looks
	Releases []listed `json:"releases"`
	// Announced is the newest version that the person has been told of.
	Announced string `json:"announced,omitempty"`
	// Recommended is the pinned version that the person was last advised to upgrade to.
	Recommended string `json:"recommended,omitempty"`
}

// listed is a release in the words of GitHub's API.
type listed struct {
	Tag         string    `json:"tag_name"`
	Notes       string    `json:"body"`
	Draft       bool      `json:"draft,omitempty"`
	PublishedAt time.Time `json:"published_at,omitzero"`
}

func (l listed) version() string { return tidyVersion(l.Tag) }

func newestFirst(a, b listed) int { return version.Compare(b.version(), a.version()) }

// newerThan includes the pinned version, which is on offer without any look.
func (l listing) newerThan(current *Installed) []Release {
	floor := Pinned
	if current != nil {
		floor = current.Version
	}
	all := append(slices.Clone(l.Releases), listed{Tag: "v" + Pinned})
	slices.SortStableFunc(all, newestFirst)
	all = slices.CompactFunc(all, func(a, b listed) bool { return a.version() == b.version() })
	newer := []Release{}
	for _, item := range all {
		if version.Compare(item.version(), floor) > 0 {
			newer = append(newer, item.release())
		}
	}
	return newer
}

func (l listed) release() Release {
	v := l.version()
	return Release{
		Version:     v,
		Notes:       l.Notes,
		Page:        origin() + "/tag/v" + v,
		PublishedAt: l.PublishedAt,
		Untested:    version.Compare(v, Pinned) > 0,
		Links:       linksOf(v),
	}
}

// Look asks the origin for its releases, which Status then shows. It downloads none of them.
func (m *Manager) Look(ctx context.Context) error { return m.look(ctx, time.Now()) }

// RecommendPinned leaves a notice, once for each pinned version, if the installed aoci is older. It sends nothing.
func (m *Manager) RecommendPinned() error {
	installed := m.Recorded().Version
	if !version.Valid(installed) || version.Compare(installed, Pinned) >= 0 {
		return nil
	}
	seen, err := m.listing.Read()
	if err != nil || seen.Recommended == Pinned {
		return err
	}
	err = m.listing.Update(func(l *listing) { l.Recommended = Pinned })
	if err != nil {
		return err
	}
	return m.store.Tell(i18n.M("notice.aoci_recommended", "version", Pinned, "installed", installed))
}

// LookIfDue looks once a day, if the person allows it, and leaves a notice of each newest version once.
// It is cheap when there is nothing to do.
func (m *Manager) LookIfDue(ctx context.Context, now time.Time) error {
	settings, err := m.store.Settings.Read()
	if err != nil || !settings.Network.CheckReleases {
		return err
	}
	seen, err := m.listing.Read()
	if err != nil || !seen.Due(now) {
		return err
	}
	if err := m.look(ctx, now); err != nil {
		return err
	}
	status := m.Status()
	if status.Installed == nil || len(status.Newer) == 0 {
		return nil
	}
	newest := status.Newer[0].Version
	if newest == seen.Announced || newest == seen.Recommended {
		return nil
	}
	err = m.listing.Update(func(l *listing) { l.Announced = newest })
	if err != nil {
		return err
	}
	return m.store.Tell(i18n.M("notice.aoci_newer", "version", newest))
}

func (m *Manager) look(ctx context.Context, now time.Time) error {
	releases, failure := m.list(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := m.listing.Update(func(l *listing) {
		l.Note(now, failure)
		if failure == nil {
			l.Releases = toKeep(releases, l.Releases)
		}
	})
	return cmp.Or(failure, err)
}

// toKeep picks the newest releases that can be installed. One that came without notes keeps those that we had.
func toKeep(found, earlier []listed) []listed {
	found = slices.DeleteFunc(found, func(l listed) bool { return l.Draft || !version.Valid(l.version()) })
	slices.SortFunc(found, newestFirst)
	found = found[:min(len(found), maxReleases)]
	for i, item := range found {
		known := slices.IndexFunc(earlier, func(old listed) bool { return old.Tag == item.Tag })
		if known >= 0 && item.Notes == "" {
			item = earlier[known]
		}
		item.Notes = fmt.Sprintf("%.*s", maxNotes, item.Notes)
		found[i] = item
	}
	return found
}

var feedTag = lazy.Regexp(`<link [^>]*href="[^"]*/tag/(v[^"/]+)"`)

// list asks for all releases, since a prerelease is never "the latest". People behind one proxy share the
// API's rate limit, so the feed stands in for it, without notes.
func (m *Manager) list(ctx context.Context) (releases []listed, failure error) {
	api, feed := listURLs()
	data, failure := m.client().Bytes(ctx, api, maxListSize)
	if failure == nil {
		if err := json.Unmarshal(data, &releases); err != nil {
			return nil, fault.Wrap(err, "releases_unreadable")
		}
		return releases, nil
	}
	data, _ = m.client().Bytes(ctx, feed, maxListSize)
	for _, match := range feedTag().FindAllSubmatch(data, -1) {
		releases = append(releases, listed{Tag: string(match[1])})
	}
	if len(releases) == 0 {
		return nil, failure
	}
	return releases, nil
}
