package discover

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/dsh/patch"
	"aocitray/backend/platform/lazy"
	"aocitray/backend/platform/paths"
)

// A rule judges one value of a config. It is not asked about a value that an expression gives.
type rule func(value any) bool

var serverName = lazy.Regexp(`^[A-Za-z0-9_-]{1,32}$`)

// stdioRules are what DSH's MCP client asks of a row that runs a program. It ignores other keys.
var stdioRules = map[string]rule{
	"transport":          func(value any) bool { return value == "stdio" },
	"serverName":         func(value any) bool { return serverName().MatchString(patch.Lookup[string](value)) },
	"command":            is[string],
	"args":               optional(isListOfTexts),
	"env":                optional(isMapOfTexts),
	"cwd":                optional(is[string]),
	"toolCallTimeoutMs":  optional(is[float64]),
	"failOnStartupError": optional(is[bool]),
	"reconnect":          optional(isReconnect),
}

// Mistake names the key for which DSH would refuse a row that is meant to run a server, or gives "".
// Early releases then do not start; later ones go on without the row.
func (r *Plugin) Mistake() string {
	if r.Module() != MCPClient {
		if r.pluginInstalled() {
			return "" // Its rules are its own.
		}
		return "name"
	}
	config := patch.Lookup[patch.Map](r.Value, "config")
	if patch.IsScripted(config) {
		return ""
	}
	for _, key := range slices.Sorted(maps.Keys(stdioRules)) {
		if !stdioRules[key].allows(config[key]) {
			return key
		}
	}
	return ""
}

// pluginInstalled looks for a package where Node would, from the profile's folder upwards.
// A plugin that is a file, or is built in, gets the benefit of the doubt.
func (r *Plugin) pluginInstalled() bool {
	name := r.Module()
	if strings.HasPrefix(name, ".") || strings.Contains(name, ":") || filepath.IsAbs(name) {
		return true
	}
	for dir := r.profileDir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if paths.Exists(filepath.Join(dir, "node_modules", name, "package.json")) {
			return true
		}
	}
	return false
}

func (check rule) allows(value any) bool { return patch.IsScripted(value) || check(value) }

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func optional(check rule) rule {
	return func(value any) bool { return value == nil || check(value) }
}

func isListOfTexts(value any) bool {
	items, ok := value.([]any)
	return ok && !slices.ContainsFunc(items, func(item any) bool { return !rule(is[string]).allows(item) })
}

func isMapOfTexts(value any) bool {
	mapping, ok := value.(patch.Map)
	return ok && isListOfTexts(slices.AppendSeq([]any{}, maps.Values(mapping)))
}

func isCount(value any) bool {
	number, ok := value.(float64)
	return ok && number >= 1 && number <= math.MaxInt32
}

var reconnectRules = map[string]rule{"enabled": is[bool], "initialDelayMs": isCount, "maxDelayMs": isCount, "maxAttempts": isCount}

// isReconnect allows no key that DSH does not know.
func isReconnect(value any) bool {
	options, ok := value.(patch.Map)
	for key, option := range options {
		check, known := reconnectRules[key]
		ok = ok && known && optional(check).allows(option)
	}
	return ok
}
