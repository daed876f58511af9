package tray

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"

	"aocitray/backend/author"
	"aocitray/backend/engine"
	"aocitray/backend/fault"
	"aocitray/backend/i18n"
	"aocitray/backend/state"
	"aocitray/backend/store"
	"aocitray/backend/update"
)

func menuOf(statuses ...state.Status) menu {
	m := menu{do: &tray{}, now: time.Now()}
	m.Lang = i18n.English
	for i, status := range statuses {
		name := fmt.Sprint("p", i)
		m.Projects = append(m.Projects, engine.NewProjectStatus(store.Project{Slug: name, Name: name}, status, nil))
	}
	return m
}

func labels(items []item) (text string) {
	for _, it := range items {
		if it.label != "" {
			text += it.label + "\n" + labels(it.children)
		}
	}
	return text
}

func TestTheIconShowsTheWorstAlarmAndNothingElse(t *testing.T) {
	alarm := func(s state.State) state.Status { return state.Status{State: s, Alarm: true} }
	for _, c := range []struct {
		want     look
		statuses []state.Status
	}{
		{lookCalm, nil},
		{lookCalm, []state.Status{{State: state.Drifted, EditsSinceCheck: 99}, {State: state.NeedsIndex}, {State: state.Busy}}},
		{lookDrifted, []state.Status{{State: state.NeedsReview}, alarm(state.Drifted)}},
		{lookReview, []state.Status{alarm(state.Drifted), alarm(state.NeedsReview), {State: state.Aligned}}},
		{lookProblem, []state.Status{alarm(state.Broken), alarm(state.NeedsReview)}},
		{lookProblem, []state.Status{alarm(state.Drifted), alarm(state.Unreachable)}},
	} {
		assert.Equal(t, c.want, menuOf(c.statuses...).view().look, "%+v", c.statuses)
	}

	m := menuOf(alarm(state.Drifted))
	m.Settings.Monitor.Paused = true
	assert.Equal(t, lookPaused, m.view().look)
	m.Problem = fault.New("disk_full")
	assert.Equal(t, lookProblem, m.view().look)
}

func TestUnknownIsNotCalledUpToDate(t *testing.T) {
	aligned := state.Status{State: state.Aligned}
	assert.Contains(t, menuOf(aligned, aligned).view().tooltip, "Everything is up to date")
	assert.Contains(t, menuOf(aligned, state.Status{State: state.Unchecked}).view().tooltip, "1 of 2 up to date")
	aligned.DatabaseProblems = map[string]*fault.Error{"main": fault.New("timed_out")}
	assert.Contains(t, labels(menuOf(aligned).view().items), "p0  —  A database could not be checked")
}

func TestAJobShowsItsProgressAndOffersNoSecondOne(t *testing.T) {
	m := menuOf(state.Status{State: state.Drifted, Next: state.ActionUpdateIndex, Alarm: true})
	assert.Contains(t, labels(m.view().items), "Update the index…")
	assert.Equal(t, lookDrifted, m.view().look)
	m.Projects[0] = engine.NewProjectStatus(m.Projects[0].Project, m.Projects[0].Status, &author.Progress{Done: 3, Total: 40})
	assert.Equal(t, lookCalm, m.view().look, "the drift is being dealt with")
	assert.Contains(t, m.view().tooltip, "0 of 1 up to date")
	assert.Contains(t, labels(m.view().items), "p0  —  Updating the index: 3 of 40")
	assert.NotContains(t, labels(m.view().items), "Update the index…")
}

func TestOnlyABuildWithAFeedHasAnUpdateItem(t *testing.T) {
	m := menuOf()
	assert.NotContains(t, strings.ToLower(labels(m.view().items)), "update")
	m.update = update.Standing{Enabled: true, Available: "9.0.0"}
	assert.Contains(t, labels(m.view().items), "Update to 9.0.0…")
}

func TestEveryViewHasTheSameSlotsAndFitsWindows(t *testing.T) {
	separators := func(v view) (places []bool) {
		for _, it := range v.items {
			places = append(places, it.separator)
		}
		return places
	}
	many := menuOf(make([]state.Status, projectSlots+7)...)
	many.Problem = fault.New("file_locked", "path", strings.Repeat("😀", 200))
	assert.Equal(t, separators(menuOf().view()), separators(many.view()))
	assert.Contains(t, labels(many.view().items), "7 more…")
	assert.Less(t, len(utf16.Encode([]rune(many.view().tooltip))), 128)
}

func TestTheMenuSaysThatAProjectUpdatesByItselfOrWhyItHasNot(t *testing.T) {
	m := menuOf(state.Status{State: state.Drifted})
	assert.NotContains(t, labels(m.view().items), "by itself")
	m.Projects[0].AutoUpdate = store.AutoNightly
	assert.Contains(t, labels(m.view().items), "· automatic")
	assert.Contains(t, labels(m.view().items), "Updates by itself after the scheduled check")
	m.Projects[0].AutoHold = fault.New("auto_cap_reached", "cap", 9)
	assert.Contains(t, labels(m.view().items), "cap of 9 tokens")
	m.Settings.Monitor.Paused = true
	assert.Contains(t, labels(m.view().items), "Updating by itself is paused")
}
