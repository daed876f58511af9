package api

import (
	"context"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
)

func TestAFailureWaitsForTheNextWindowOnlyIfNoneHeardIt(t *testing.T) {
	e, address := listening(t)
	add := func(window context.Context) {
		request := httptest.NewRequestWithContext(window, http.MethodPost, "/", strings.NewReader(`{"choices": [{"path": "a"}]}`))
		request.SetPathValue("operation", "project.add")
		request.Header.Set("X-Task", "adding")
		Server{Engine: e, Lifetime: t.Context()}.call(httptest.NewRecorder(), request)
	}
	closed, closeWindow := context.WithCancel(t.Context())
	closeWindow()

	add(closed)
	require.Len(t, e.Snapshot().Failures, 1)
	assert.Equal(t, fault.AociNotInstalled, e.Snapshot().Failures[0].Problem.Code)
	add(t.Context())
	assert.Empty(t, e.Snapshot().Failures)
	add(closed)
	require.NoError(t, address.Call(t.Context(), "task.cancel", IDRequest{ID: "adding"}, nil))
	assert.Empty(t, e.Snapshot().Failures)
}

func TestAFolderOfRepositoriesOffersThoseAndIsNotTracked(t *testing.T) {
	_, address := listening(t)
	folder := PathRequest{Path: t.TempDir()}
	for _, name := range []string{"blog", "work/shop", "node_modules/left-pad"} {
		gittest.Git(t, folder.Path, "init", "-q", name)
	}
	for _, operation := range []string{"project.preview", "folder.start_tracking"} {
		assert.Equal(t, "folder_of_repositories", fault.Code(address.Call(t.Context(), operation, folder, nil)))
	}
	var roots []string
	require.NoError(t, address.Call(t.Context(), "folder.repositories", folder, &roots))
	require.Len(t, roots, 2)
	assert.Equal(t, []string{"blog", "shop"}, []string{filepath.Base(roots[0]), filepath.Base(roots[1])})
}
