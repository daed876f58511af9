package setup

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
)

// A set-up writes to two files that are also the person's: this one, and AGENTS.md.
const (
	AttributesFile = aoci.AttributesFile
	// Attributes is what we write where there is no such file. Left to itself, aoci would force LF
	// on the whole repository, which breaks .bat files.
	Attributes   = lineEndRules + mergeRule
	lineEndRules = "# The AOCI index is compared byte for byte, so its files keep LF line ends.\n" +
		"/aoci*.txt text eol=lf\n/.aoci/** text eol=lf\n"
	mergeRule = "# Merged line by line, this file could call an old entry up to date.\n" +
		"/.aoci/baseline.json merge=binary\n"
)

// HasOnlyOurAttributes reports whether that file is as we wrote it. Git may have changed its line ends.
func HasOnlyOurAttributes(files index.Files) bool {
	text := strings.ReplaceAll(string(files.Bytes(AttributesFile)), "\r\n", "\n")
	// Earlier releases wrote no rule for merging.
	return text == Attributes || text == lineEndRules
}

// aociBlock is what aoci adds to AGENTS.md.
var aociBlock = lazy.Regexp(`(?s)(\r?\n)?<!-- aoci:begin -->.*?<!-- aoci:end -->(\r?\n)?`)

func withoutAociBlock(agents []byte) []byte { return aociBlock().ReplaceAll(agents, nil) }

// SameOwnText reports whether two versions of AGENTS.md differ only in aoci's block and in spacing.
func SameOwnText(a, b []byte) bool {
	return slices.EqualFunc(bytes.Fields(withoutAociBlock(a)), bytes.Fields(withoutAociBlock(b)), bytes.Equal)
}

// Writes names the files that a set-up would create, and those that it would add to.
func Writes(files index.Files) (creates, appends []string) {
	creates = slices.DeleteFunc([]string{
		aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.ConfigFile, aoci.BaselineFile, aoci.IgnoreFile,
		aoci.AgentsFile, AttributesFile,
	}, files.Has)
	if files.Has(aoci.AgentsFile) && !aociBlock().Match(files.Bytes(aoci.AgentsFile)) {
		appends = []string{aoci.AgentsFile}
	}
	return creates, appends
}

// RefuseUnfit refuses a repository whose set-up would write outside it, spoil AGENTS.md, or read an endless file.
// AGENTS.md may be a link within the repository, as it often is to CLAUDE.md.
func RefuseUnfit(root string) error {
	files := index.At(root)
	agents := files.Path(aoci.AgentsFile)
	if !paths.Within(paths.Resolve(root), paths.Resolve(atomicfile.Target(agents))) {
		return fault.New("index_linked", "path", agents)
	}
	return cmp.Or(files.RefuseLinks(), files.Readable(), refuseOtherEncoding(files))
}

// agentsBackups names the copies that aoci leaves beside an AGENTS.md that it has changed.
func agentsBackups(root string) []string {
	names, _ := fs.Glob(os.DirFS(root), aoci.AgentsFile+".backup.*")
	return names
}
