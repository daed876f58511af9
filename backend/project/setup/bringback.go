package setup

import (
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/index"
)

// WentWithIndex returns AGENTS.md and .gitattributes as they should be once a lost index is back,
// given their saved versions. It leaves out a file that needs no change, and never drops a word of
// the person's. While the index is there, a missing file was deleted on purpose.
func WentWithIndex(files index.Files, saved map[string][]byte) map[string][]byte {
	back := map[string][]byte{}
	if files.Has(aoci.RootFile) {
		return back
	}
	attributes, wasThere := saved[AttributesFile]
	if wasThere && !files.Has(AttributesFile) && !files.IsLink(AttributesFile) {
		back[AttributesFile] = attributes
	}

	agents, block := files.Bytes(aoci.AgentsFile), aociBlock().Find(saved[aoci.AgentsFile])
	unreadable := agents == nil && files.Has(aoci.AgentsFile)
	switch {
	case block == nil, aociBlock().Match(agents), files.IsLink(aoci.AgentsFile), unreadable:
	case agents == nil, SameOwnText(agents, saved[aoci.AgentsFile]):
		back[aoci.AgentsFile] = saved[aoci.AgentsFile]
	default:
		back[aoci.AgentsFile] = slices.Concat(agents, []byte("\n"), block)
	}
	return back
}
