package scope

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"aocitray/backend/aoci"
	"aocitray/backend/git"
	"aocitray/backend/index"
	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/paths"
	"aocitray/backend/platform/version"
	"aocitray/backend/source"
	"aocitray/backend/store"
)

const (
	// aoci's own reckoning of an index's size.
	indexBaseTokens    = 1800
	indexTokensPerFile = 110
	// Earlier releases refuse a set-up where Git tracks a link, a secret or build output.
	firstToTakeAnyRepository = "0.1.0-rc7"
)

// Surveyor foretells new indexes.
type Surveyor struct {
	Program aoci.Program
	// Cache is a folder of ours. All that it holds may be deleted.
	Cache string
}

// NewSurveyor returns a surveyor whose cache is in the data folder.
func NewSurveyor(s *store.Store, program aoci.Program) Surveyor {
	return Surveyor{Program: program, Cache: s.Path(store.CacheFolder, "previews")}
}

// Setup is how a repository would be set up.
type Setup struct {
	Choices
	Root   string
	Locale string
	// Adds holds the files that we would write before aoci's own set-up, by name.
	Adds map[string][]byte
	// KeepsAgents is true if AGENTS.md would stay as it is.
	KeepsAgents bool
}

// Survey is what a new index would cover.
type Survey struct {
	// Files and Lines count what the model would describe.
	Files int `json:"files"`
	Lines int `json:"lines"`
	// Folders lists every folder that can be left out, each before its sub-folders.
	Folders []Folder `json:"folders"`
	// Generated lists the lock, minified and generated files, but for those in left-out folders.
	Generated []GeneratedFile `json:"generated"`
	// Secret lists the files that aoci would index, but that we never send. They are always left out.
	Secret []string `json:"secret"`
	Size
	// Wanted is what a first build would send.
	Wanted []source.File `json:"-"`
}

// Size is how large an index would be.
type Size struct {
	IndexTokens int `json:"index_tokens"`
	// TokenBudget is the installed aoci's limit, or 0 if it has none.
	TokenBudget int  `json:"token_budget"`
	OverBudget  bool `json:"over_budget"`
}

func newSize(tokens, budget int) Size {
	return Size{IndexTokens: tokens, TokenBudget: budget, OverBudget: budget > 0 && tokens > budget}
}

// Folder counts all that lies under a path, whether or not it is left out.
type Folder struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
	Lines int    `json:"lines"`
	// Unsent counts the pictures, empty, large and generated files, which are not among Files.
	Unsent int `json:"unsent"`
}

// GeneratedFile is left out of a new index, unless the person has included it.
type GeneratedFile struct {
	Path     string `json:"path"`
	Included bool   `json:"included"`
}

// Survey asks aoci what it would index, in a scratch folder, and then reads those files.
func (s Surveyor) Survey(ctx context.Context, setup Setup) (Survey, error) {
	on, err := s.stageFor(ctx, setup)
	if err != nil {
		return Survey{}, err
	}
	rehearsed, err := s.rehearse(ctx, on)
	if err != nil {
		return Survey{}, err
	}
	read, err := readerAfter(ctx, setup, rehearsed)
	if err != nil {
		return Survey{}, err
	}

	survey := Survey{Generated: []GeneratedFile{}, Secret: []string{}}
	folders := folderTotals{}
	for _, name := range rehearsed.Indexed {
		if ctx.Err() != nil {
			return Survey{}, ctx.Err()
		}
		if isChurning(name) {
			continue
		}
		file, err := read(name)
		kind := kindOf(file, err)
		sendable := kind == plainFile || kind == generatedFile && covers(setup.Include, name)
		folders.count(name, file, sendable)
		if covers(setup.Exclude, name) {
			continue
		}
		if kind == secretFile {
			survey.Secret = append(survey.Secret, name)
		}
		if kind == generatedFile {
			survey.Generated = append(survey.Generated, GeneratedFile{Path: name, Included: sendable})
		}
		if sendable {
			survey.Wanted = append(survey.Wanted, file)
			survey.Lines += file.Lines
		}
	}
	survey.Folders = folders.sorted()
	survey.Files = len(survey.Wanted)
	survey.Size = newSize(indexBaseTokens+indexTokensPerFile*survey.Files, rehearsed.TokenBudget)
	return survey, nil
}

func (s Surveyor) stageFor(ctx context.Context, setup Setup) (stage, error) {
	on := stage{Program: s.Program, Folder: filepath.Base(setup.Root), Locale: setup.Locale, Whole: map[string][]byte{}}
	inRoot := index.At(setup.Root).Path

	// A set-up that was begun earlier may have a scope of its own. Only a complete one is kept.
	for _, name := range []string{aoci.RootFile, aoci.MetaFile, aoci.CodeFile, aoci.ConfigFile} {
		content, err := atomicfile.Read(inRoot(name))
		if err != nil {
			clear(on.Whole)
			break
		}
		on.Whole[name] = content
	}
	if tables, err := atomicfile.Read(inRoot(aoci.DatabaseFile)); err == nil && len(on.Whole) > 0 {
		on.Whole[aoci.DatabaseFile] = tables
	}
	maps.Copy(on.Whole, setup.Adds)
	if agents, err := atomicfile.Read(inRoot(aoci.AgentsFile)); err == nil {
		on.Whole[aoci.AgentsFile] = agents
	}

	repo := git.Repo{Root: setup.Root}
	listed, err := repo.Files(ctx)
	if err != nil {
		return on, err
	}
	// aoci passes over links, submodules, deleted files, its own files and the team's notes.
	on.Names = slices.DeleteFunc(listed, func(name string) bool {
		info, err := os.Lstat(inRoot(name))
		isOurs := slices.Contains(aoci.IndexFiles(), name) || index.IsUnder(name, store.TeamNotesFolder)
		return err != nil || !paths.IsFile(info) || isOurs
	})
	if on.Whole[aoci.ConfigFile] == nil && version.Compare(s.Program.Version, firstToTakeAnyRepository) < 0 {
		on.Tracked, err = repo.List(ctx, "ls-files", "-z")
	}
	return on, err
}

// readerAfter returns a function that reads a file as it will be once the set-up is done.
func readerAfter(ctx context.Context, setup Setup, rehearsed rehearsal) (func(name string) (source.File, error), error) {
	tree, err := source.Open(ctx, setup.Root)
	if err != nil {
		return nil, err
	}
	written := map[string][]byte{}
	maps.Copy(written, setup.Adds)
	if !setup.KeepsAgents {
		written[aoci.AgentsFile] = rehearsed.Agents
	}
	ignored, err := git.Repo{Root: setup.Root}.Ignored(ctx, slices.Collect(maps.Keys(written)))
	for _, name := range ignored {
		delete(written, name)
	}
	return func(name string) (source.File, error) {
		if content, isWritten := written[name]; isWritten {
			return source.Decode(name, content)
		}
		return tree.Read(name)
	}, err
}

type folderTotals map[string]Folder

// count adds a file to each folder above it.
func (totals folderTotals) count(name string, file source.File, sendable bool) {
	for _, dir := range foldersAbove(name) {
		folder := totals[dir]
		folder.Path = dir
		if sendable {
			folder.Files++
			folder.Lines += file.Lines
		} else {
			folder.Unsent++
		}
		totals[dir] = folder
	}
}

func (totals folderTotals) sorted() []Folder {
	folders := slices.AppendSeq([]Folder{}, maps.Values(totals))
	// With the slash, "a/b" comes right after "a", and not after "a-b".
	slices.SortFunc(folders, func(a, b Folder) int { return cmp.Compare(a.Path+"/", b.Path+"/") })
	return folders
}
