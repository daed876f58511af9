package setup

import (
	"bytes"
	"context"
	"os"
	"unicode/utf8"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
)

// "aoci init" appends UTF-8 to AGENTS.md, whatever the file holds, and puts a copy in the place of
// a link. So a file in another encoding is refused, and a link is kept out of init's way.

// linkAside is where the link waits during init. It is moved, since making one anew takes a
// privilege on Windows. aoci passes over names of this form.
const linkAside = aoci.AgentsFile + ".backup.link"

// AgentsIsLink reports whether AGENTS.md stands for another file, as it often does for CLAUDE.md.
// The set-up then leaves both as they are.
func AgentsIsLink(ctx context.Context, root string) (bool, error) {
	files := index.At(root)
	if files.IsLink(aoci.AgentsFile) || files.IsLink(linkAside) {
		return true, nil
	}
	if !files.Has(aoci.AgentsFile) {
		return false, nil
	}
	return git.Repo{Root: root}.TracksAsLink(ctx, aoci.AgentsFile)
}

func refuseOtherEncoding(files index.Files) error {
	if files.IsLink(aoci.AgentsFile) {
		return nil
	}
	// UTF-16 with no byte order mark is valid UTF-8, but for its zero bytes.
	if text := files.Bytes(aoci.AgentsFile); !utf8.Valid(text) || bytes.Contains(text, []byte{0}) {
		return fault.New("agents_encoding", "path", files.Path(aoci.AgentsFile))
	}
	return nil
}

func setLinkAside(files index.Files) error {
	if !files.IsLink(aoci.AgentsFile) {
		return nil
	}
	return os.Rename(files.Path(aoci.AgentsFile), files.Path(linkAside))
}

// putLinkBack undoes what init did to a linked AGENTS.md. It may be repeated, also after a crash.
func putLinkBack(files index.Files, j journal) error {
	switch {
	case files.IsLink(linkAside):
		return atomicfile.Rename(files.Path(linkAside), files.Path(aoci.AgentsFile))
	case !j.AgentsIsLink, files.IsLink(aoci.AgentsFile):
		return nil
	}
	// Git keeps this link as a plain file, so init has added to it.
	if err := restoreAgents(files, j.Agents); err != nil {
		return err
	}
	return removeAll(files, newAgentsBackups(files, j))
}
