package model_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/dsh/dshtest"
	"aocitray/backend/dsh/model"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/machinetest"
)

func newOptions(t *testing.T) model.Options {
	dshtest.Need(t)
	machine := machinetest.Isolate(t)
	dshtest.OnPath(t)
	return model.Options{Home: machine.DSHHome, Scratch: filepath.Join(machine.DataDir, "jobs")}
}

func start(t *testing.T, options model.Options) *model.Relay {
	relay, err := model.Start(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(relay.Close)
	return relay
}

func ask(t *testing.T, relay *model.Relay, text string) (answer string, used model.Usage, err error) {
	request := model.Request{System: "Rules", User: "FILE 1 \"a\"\n" + text}
	used, err = relay.Ask(t.Context(), request, func(lines string) { answer += lines })
	return answer, used, err
}

func echo(request dshtest.Request) dshtest.Step {
	_, text, _ := strings.Cut(request.Files()[0].Text, "\n")
	if status, err := strconv.Atoi(text); err == nil {
		return dshtest.Refuse(status)
	}
	return dshtest.Say(text)
}

func TestRequestsPassSideBySideWithNoToolsAndNothingAdded(t *testing.T) {
	options := newOptions(t)
	const atOnce = 16
	var arrived, answered sync.WaitGroup
	arrived.Add(atOnce)
	server := dshtest.NewModel(t, func(request dshtest.Request) dshtest.Step {
		arrived.Done()
		arrived.Wait()
		return echo(request)
	})
	// A plugin of the person's that talks on the same stream, and never ends its line.
	gittest.Write(t, options.Home, "chatty.mjs", "export function apply() { setInterval(() => process.stdout.write('{\"id\":1'), 2) }")
	gittest.Write(t, options.Home, "cordis.patch.yml", "- insert: [{id: chatty, name: "+strconv.Quote(filepath.Join(options.Home, "chatty.mjs"))+"}]")
	gittest.Write(t, options.Home, "AGENTS.md", "Standing instructions")
	relay := start(t, options)

	for i := range atOnce {
		answered.Go(func() {
			text := strings.Repeat("第"+strconv.Itoa(i)+"行 \u2028 more\n", 5000) + "last"
			answer, used, err := ask(t, relay, text)
			assert.NoError(t, err)
			assert.True(t, answer == text)
			assert.Positive(t, used.Output)
		})
	}
	answered.Wait()
	relay.Close()

	for _, request := range server.Requests(dshtest.Packet) {
		assert.Empty(t, request.Tools)
		require.Len(t, request.Messages, 2)
		assert.Equal(t, "Rules", request.Messages[0].Text)
	}
	assert.NoDirExists(t, filepath.Join(options.Home, "sessions"))
	left, _ := os.ReadDir(options.Scratch)
	assert.Empty(t, left)
}

func TestEachRefusalIsToldApart(t *testing.T) {
	options := newOptions(t)
	server := dshtest.NewModel(t, echo)
	relay := start(t, options)
	cases := []struct {
		status  string
		trouble model.Trouble
		code    string
	}{
		{"401", model.Lasting, "job_key_refused"},
		{"402", model.Lasting, "job_no_quota"},
		{"429", model.Crowded, "job_provider_down"},
		{"503", model.Passing, "job_provider_down"},
		{"400", model.Rejected, "job_dsh_failed"},
	}
	for _, c := range cases {
		_, _, err := ask(t, relay, c.status)
		failure, isFailure := errors.AsType[*model.Failure](err)
		require.True(t, isFailure, err)
		assert.Equal(t, []any{c.trouble, c.code}, []any{failure.Trouble, fault.Code(err)}, c.status)
	}
	assert.Len(t, server.Requests(dshtest.Packet), len(cases), "nothing is retried here")
}

func TestTheSavedKeyModelAndEffortAreUsed(t *testing.T) {
	options := newOptions(t)
	server := dshtest.NewModel(t, echo)
	t.Setenv("DEEPSEEK_API_KEY", "")
	_, err := model.Start(t.Context(), options)
	require.Equal(t, "job_no_key", fault.Code(err))
	require.NoError(t, os.WriteFile(filepath.Join(options.Home, ".credentials.yaml"), []byte("DEEPSEEK_API_KEY: not-a-key\n"), 0o600))
	const choice = "{provider: deepseek-official, model: deepseek-v4-pro, reasoningEffort: max}"

	// Later releases save the choice in a profile's patch, and earlier ones in the home's settings.
	for file, text := range map[string]string{
		"profiles/desktop/cordis.patch.yml": "- {id: agent-default-model, config: " + choice + "}",
		"settings.yaml":                     "agent-default-model: " + choice,
	} {
		gittest.Write(t, options.Home, file, text)
		relay := start(t, options)
		_, _, err = ask(t, relay, "hello")
		require.NoError(t, err)

		assert.Equal(t, "job.account.saved_key", relay.Account.Name.Key)
		sent := server.Requests(dshtest.Packet)
		assert.Equal(t, "deepseek-v4-pro", sent[len(sent)-1].Model, file)
		assert.Contains(t, sent[len(sent)-1].Body, `"reasoning_effort":"max"`, file)
		require.NoError(t, os.Remove(filepath.Join(options.Home, file)))
	}
}

func TestTheRelayStartsWhereThePolicyWaitsForTheCommandLine(t *testing.T) {
	options := newOptions(t)
	dshtest.NewModel(t, echo)
	// Later releases compose the headless profile so.
	gittest.Write(t, options.Home, "cordis.patch.yml",
		"- {id: sandbox-policy, inject: [headlessStartup], config: {mode: !!js ctx.headlessStartup.mode}}")

	answer, _, err := ask(t, start(t, options), "hello")

	require.NoError(t, err)
	assert.Equal(t, "hello", answer)
}

func TestADSHThatCannotStartSaysWhy(t *testing.T) {
	options := newOptions(t)
	gittest.Write(t, options.Home, "cordis.patch.yml", "- insert: [{id: mine, name: ./no-such-plugin.mjs}]")

	_, err := model.Start(t.Context(), options)

	assert.Equal(t, "job_dsh_failed", fault.Code(err))
	assert.Contains(t, fault.From(err).Detail, "no-such-plugin")
}
