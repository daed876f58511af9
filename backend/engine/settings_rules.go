package engine

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"aocitray/backend/dsh/discover"
	"aocitray/backend/fault"
	"aocitray/backend/platform/paths"
	"aocitray/backend/store"
)

const (
	mostFiles          = 100_000
	minutesInADay      = 1440
	secondsInAnHour    = 3600
	mostRequestsAtOnce = 64
)

// validateSettings refuses bad values, and tidies the typed ones. It judges only what differs
// from current, so that a value spoiled by hand does not block a change to another.
func (e *Engine) validateSettings(current store.Settings, wanted *store.Settings) error {
	return cmp.Or(
		oneOf("language", current.Language, wanted.Language, "en", "zh"),
		oneOf("theme", current.Theme, wanted.Theme, "light", "dark"),
		within(current.Monitor.AddedOrRemoved, wanted.Monitor.AddedOrRemoved, 1, mostFiles),
		within(current.Monitor.Changed, wanted.Monitor.Changed, 1, mostFiles),
		within(current.Monitor.QuietMinutes, wanted.Monitor.QuietMinutes, 0, minutesInADay),
		within(current.DSH.ToolTimeoutSeconds, wanted.DSH.ToolTimeoutSeconds, 10, secondsInAnHour),
		within(current.DSH.TellChangesOver, wanted.DSH.TellChangesOver, 0, mostFiles),
		within(current.Jobs.RequestsAtOnce, wanted.Jobs.RequestsAtOnce, 1, mostRequestsAtOnce),
		oneOf("currency", current.Jobs.Currency, wanted.Jobs.Currency, string(store.Yuan), string(store.Dollars)),
		validateModel(current.Jobs.Model, wanted.Jobs.Model),
		validateAddresses(current.Network, &wanted.Network),
		e.validateHomes(current.DSH, &wanted.DSH),
	)
}

// validateModel wants a model with its provider, or neither. Only DSH knows whether it exists.
func validateModel(current, wanted store.ModelChoice) error {
	isWhole := wanted.Provider != "" && wanted.Model != ""
	if wanted == current || wanted == (store.ModelChoice{}) || isWhole {
		return nil
	}
	return fault.New("model_incomplete")
}

func within(current, wanted, least, most int) error {
	if wanted == current || (least <= wanted && wanted <= most) {
		return nil
	}
	return fault.New("number_out_of_range", "value", wanted, "least", least, "most", most)
}

// oneOf also allows "", which follows the system.
func oneOf(name, current, wanted string, allowed ...string) error {
	if wanted == current || wanted == "" {
		return nil
	}
	return fault.OneOf(name, wanted, allowed...)
}

// validateHomes wants a newly typed folder to exist. One that is offered already may be missing:
// its drive is unplugged, or DSH has not made its default folder yet.
func (e *Engine) validateHomes(current store.DSHSettings, wanted *store.DSHSettings) error {
	if slices.Equal(current.Homes, wanted.Homes) {
		return nil
	}
	offered := e.DSH.Homes()
	var homes []string
	for _, typed := range wanted.Homes {
		folder := filepath.Clean(paths.ExpandHome(strings.TrimSpace(typed)))
		if !filepath.IsAbs(folder) {
			return fault.New("folder_not_absolute", "path", typed)
		}
		isOffered := slices.ContainsFunc(offered, func(home discover.Home) bool { return paths.Same(home.Path, folder) })
		if !isOffered && !paths.IsDir(folder) {
			return fault.New(fault.FolderMissing, "path", folder)
		}
		if !isOffered && discover.IsProfile(folder) {
			return fault.New("dsh_home_is_profile", "path", folder, "home", filepath.Dir(filepath.Dir(folder)))
		}
		if !slices.ContainsFunc(homes, func(other string) bool { return paths.Same(other, folder) }) {
			homes = append(homes, folder)
		}
	}
	wanted.Homes = homes
	return nil
}
