package aoci

import (
	"context"
	"slices"
)

// Indexed lists the files that the scope, as it is written now, would give an entry.
// It goes by names alone, so pictures and empty files are among them.
func (r Repo) Indexed(ctx context.Context) ([]string, error) {
	var preview struct {
		Evaluation struct {
			Index []struct {
				Path string `json:"path"`
			} `json:"index"`
		} `json:"evaluation"`
	}
	err := r.Report(ctx, &preview, "scope", "preview")
	var files []string
	for _, file := range preview.Evaluation.Index {
		// aoci fingerprints its own volumes, but they get no entry.
		if !slices.Contains(IndexFiles(), file.Path) {
			files = append(files, file.Path)
		}
	}
	return files, err
}
