package aoci

// The files that aoci keeps in a repository, relative to its root.
const (
	RootFile             = "aoci.txt"
	MetaFile             = "aoci.meta.txt"
	CodeFile             = "aoci.code.txt"
	DatabaseFile         = "aoci.database.txt"
	StateDir             = ".aoci"
	ConfigFile           = ".aoci/config.json"
	BaselineFile         = ".aoci/baseline.json"
	DatabaseBaselineFile = ".aoci/database-baseline.json"
	CurationFile         = ".aoci/curation.json"
	IgnoreFile           = ".aoci/.gitignore"
	AgentsFile           = "AGENTS.md"
	AttributesFile       = ".gitattributes"
)

// Volumes are those of the index's files that lie outside StateDir.
func Volumes() []string { return []string{RootFile, MetaFile, CodeFile, DatabaseFile} }

// IndexFiles belong together: they are saved, committed and restored as one version.
func IndexFiles() []string {
	return []string{RootFile, MetaFile, CodeFile, DatabaseFile, ConfigFile, BaselineFile, DatabaseBaselineFile, CurationFile, IgnoreFile}
}
