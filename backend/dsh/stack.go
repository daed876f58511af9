package dsh

import (
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/platform/paths"
)

// stack is the rows that DSH composes from the layers of one profile.
type stack struct {
	layers []*layer
	rows   []*row
	// byName finds rows by id and by server name. It is nil until the layers are composed.
	byName map[string][]*row
	// foreign are other people's rows that run aoci for a repository.
	foreign []*row
}

// row is an inserted row, with every later override applied.
type row struct {
	id    string
	value patch.Map
	layer *layer
	place patch.Place
	// grouped rows lie inside another row, which place locates.
	grouped   bool
	ours      bool
	overrides []override
	// repo is the repository that a foreign row serves.
	repo string
}

// override is an entry that changes a row inserted before it.
type override struct {
	layer *layer
	value patch.Map
}

// composed follows DSH: layers apply in order, and an override replaces whole top-level keys.
func (s *stack) composed() *stack {
	if s.byName != nil {
		return s
	}
	s.rows, s.foreign, s.byName = nil, nil, map[string][]*row{}
	latest := map[string]*row{}
	var insert func(l *layer, place patch.Place, item any, grouped bool)
	insert = func(l *layer, place patch.Place, item any, grouped bool) {
		r := &row{id: lookup[string](item, "id"), value: lookup[patch.Map](item), layer: l, place: place, grouped: grouped}
		_, r.ours = l.owned[r.id]
		r.ours = r.ours && !grouped
		s.rows, latest[r.id] = append(s.rows, r), r
		for _, child := range lookup[[]any](item, "config") {
			if truthy(r.value["group"]) {
				insert(l, place, child, true)
			}
		}
	}
	for _, l := range s.layers {
		if l.file == nil {
			continue
		}
		for i, entry := range l.file.Entries {
			for j, item := range lookup[[]any](entry, "insert") {
				insert(l, patch.Place{Entry: i, Item: j}, item, false)
			}
			if r := latest[lookup[string](entry, "id")]; r != nil && r.overriddenBy(entry) {
				r.value = maps.Clone(r.value)
				maps.Copy(r.value, entry.(patch.Map))
				r.overrides = append(r.overrides, override{l, entry.(patch.Map)})
			}
		}
	}
	for _, r := range s.rows {
		for _, name := range r.names() {
			s.byName[name] = append(s.byName[name], r)
		}
		if !r.ours && r.servesAoci() {
			if r.repo = r.repository(); r.repo != "" {
				s.foreign = append(s.foreign, r)
			}
		}
	}
	return s
}

func (r *row) overriddenBy(entry any) bool {
	name := lookup[string](entry, "name")
	return r.id != "" && lookup[string](entry, "id") == r.id && !truthy(lookup[any](entry, "insert")) &&
		(name == "" || name == lookup[string](r.value, "name"))
}

// truthy is JavaScript's idea of it. An expression cannot be known, and counts as false.
func truthy(value any) bool {
	if _, isJS := patch.Expression(value); isJS {
		return false
	}
	return value != nil && value != false && value != "" && value != 0.0
}

// names are what must be unique in a profile.
func (r *row) names() []string { return namesOf(r.value) }

func namesOf(value patch.Map) []string {
	names := []string{lookup[string](value, "id"), lookup[string](value, "config", "serverName")}
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// rival finds a row that has the id or the server name of value, and for which counts is true.
func (s *stack) rival(value patch.Map, counts func(*row) bool) *row {
	for _, name := range namesOf(value) {
		for _, r := range s.byName[name] {
			same := func(keys ...string) bool {
				return lookup[string](r.value, keys...) == name && lookup[string](value, keys...) == name
			}
			if (same("id") || same("config", "serverName")) && counts(r) {
				return r
			}
		}
	}
	return nil
}

func (s *stack) ourRow(id string) *row {
	if i := slices.IndexFunc(s.byName[id], func(r *row) bool { return r.ours && r.id == id }); i >= 0 {
		return s.byName[id][i]
	}
	return nil
}

func (s *stack) foreignFor(root string) (rows []*row) {
	for _, r := range s.foreign {
		if paths.Same(r.repo, root) {
			rows = append(rows, r)
		}
	}
	return rows
}

func (r *row) disabled() bool { return truthy(r.value["disabled"]) }

// command is "" when an expression gives it.
func (r *row) command() string { return lookup[string](r.value, "config", "command") }

// args has "" in the place of an expression.
func (r *row) args() (args []string) {
	for _, arg := range lookup[[]any](r.value, "config", "args") {
		args = append(args, lookup[string](arg))
	}
	return args
}

// programMissing is only sure of a full path: DSH's PATH may not be ours.
func (r *row) programMissing() bool {
	if !filepath.IsAbs(r.command()) {
		return false
	}
	_, err := exec.LookPath(r.command())
	return err != nil
}

func (r *row) works() bool { return !r.disabled() && !r.programMissing() }

var aociProgram = regexp.MustCompile(`(?i)(^|[\\/])aoci([-_.][^\\/]*)?$`)

// servesAoci reports whether the row runs aoci's server, or a gateway, itself or through a launcher.
func (r *row) servesAoci() bool {
	args := r.args()
	if !slices.Contains(args, "mcp") {
		return r.ours && r.id != BridgeRowID
	}
	// A launcher names its program before that program's own arguments.
	launcher := args[:slices.IndexFunc(args, func(arg string) bool { return arg == "mcp" || strings.HasPrefix(arg, "--repo") })]
	return r.ours || aociProgram.MatchString(r.command()) ||
		strings.HasPrefix(lookup[string](r.value, "config", "serverName"), "aoci") ||
		slices.ContainsFunc(launcher, aociProgram.MatchString)
}

// repository is the folder that the row gives aoci, or "" when it cannot be told.
func (r *row) repository() string {
	cwd, repo := lookup[string](r.value, "config", "cwd"), "."
	args := r.args()
	for i, arg := range args {
		if value, ok := strings.CutPrefix(arg, "--repo="); ok {
			repo = value
		} else if arg == "--repo" && i+1 < len(args) {
			repo = args[i+1]
		}
	}
	if repo != "" && !filepath.IsAbs(repo) {
		repo = filepath.Join(cwd, repo)
	}
	if !filepath.IsAbs(repo) || r.id == SharedRowID {
		return ""
	}
	return paths.Resolve(repo)
}
