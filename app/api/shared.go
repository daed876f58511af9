package api

import (
	"time"

	"aocitray/backend/engine"
)

// These requests and answers serve operations of several topics.

// None is the request or the answer of an operation that has none.
type None struct{}

// ProjectRef names the project of a request. Embed it.
type ProjectRef struct {
	// Project is a slug.
	Project string `json:"project"`
}

func (r ProjectRef) slug() string { return r.Project }

// ProjectPathRequest names a project and one path: a file in it, or the folder to which it has moved.
type ProjectPathRequest struct {
	ProjectRef
	Path string `json:"path"`
}

// FilesRequest names files of a project.
type FilesRequest struct {
	ProjectRef
	Files []string `json:"files"`
}

// RunRequest names one run of a project.
type RunRequest struct {
	ProjectRef
	RunID string `json:"run_id"`
}

// SavedFile is a file that we put in the person's Downloads folder.
type SavedFile struct {
	Path string `json:"path"`
}

// saveDownload puts the time into the file's name, so that no earlier file is replaced.
func saveDownload(name, ending string, content []byte) (SavedFile, error) {
	path, err := engine.SaveDownload(name+time.Now().Format("-20060102-150405")+ending, content)
	return SavedFile{Path: path}, err
}
