package model_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/store"
)

func TestAListedModelAndEffortReplaceDSHsOwnChoice(t *testing.T) {
	options := newOptions(t)
	server := dshtest.NewModel(t, echo)
	gittest.Write(t, options.Home, "settings.yaml", "agent-default-model: {provider: deepseek-official, model: deepseek-v4-flash}")

	offers, err := model.List(t.Context(), options)
	require.NoError(t, err)
	at := slices.IndexFunc(offers, func(offer model.ListedModel) bool { return offer.Model == "deepseek-v4-pro" })
	require.GreaterOrEqual(t, at, 0, offers)
	pro := offers[at]
	require.True(t, slices.ContainsFunc(pro.Efforts, func(effort model.Effort) bool { return effort.ID == "max" }), pro)

	options.Wanted = model.Choice{Provider: pro.Provider, Model: pro.Model, ReasoningEffort: "max"}
	_, _, err = ask(t, start(t, options), "hello")
	require.NoError(t, err)
	sent := server.Requests(dshtest.Packet)
	require.Len(t, sent, 1)
	assert.Equal(t, pro.Model, sent[0].Model)
	assert.Contains(t, sent[0].Body, `"reasoning_effort":"max"`)

	options.Wanted.Provider = "removed"
	_, err = model.Start(t.Context(), options)
	assert.Equal(t, "job_chosen_model_gone", fault.Code(err))
}

func TestTheExpectedModelFollowsDSHsFilesAndItsLastAnswer(t *testing.T) {
	s, options := store.Open(t.TempDir()), model.Options{Home: t.TempDir()}
	assert.Equal(t, "deepseek-v4-flash", model.Expected(s, options).Model)
	named := model.Choice{Provider: "deepseek-account", Model: "deepseek-flash", ReasoningEffort: "high"}
	require.NoError(t, model.Remember(s, options, named))
	assert.Equal(t, named, model.Expected(s, options))

	gittest.Write(t, options.Home, "settings.yaml", "\ufeffagent-default-model: \r\n  provider: p\r\n  model: big\r\n")
	assert.Equal(t, "big", model.Expected(s, options).Model)
	options.Wanted = model.Choice{Provider: "p", Model: "ours"}
	assert.Equal(t, options.Wanted, model.Expected(s, options))
}
