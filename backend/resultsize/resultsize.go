// Package resultsize keeps aoci's answers below the size at which DSH cuts their middle out.
package resultsize

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/platform/atomicfile"
)

// The ranges that we offer. DSH cuts a result at 50,000 bytes, and a chunk takes about
// three bytes a token and 1,100 more. The lower ends are aoci's own.
const (
	MinChunkTokens   = 4000
	MaxChunkTokens   = 15000
	MinMaintainBytes = 16 << 10
	MaxMaintainBytes = 44 << 10
)

const (
	chunkKey    = "overview_delivery.chunk_tokens"
	maintainKey = "maintain_transport_budget_bytes"
)

// Limits are a repository's settings. Zero means that it leaves one to aoci, whose defaults are safe.
type Limits struct {
	ChunkTokens   int `json:"chunk_tokens"`
	MaintainBytes int `json:"maintain_bytes"`
	// TooHigh says that DSH may damage an answer.
	TooHigh bool `json:"too_high"`
}

// Read looks at the repository's configuration and starts no process. aoci takes both values from
// the team's file alone. A file that cannot be read gives no limits: the project's check reports it.
func Read(root string) Limits {
	var config struct {
		Overview struct {
			ChunkTokens int `json:"chunk_tokens"`
		} `json:"overview_delivery"`
		MaintainBytes int `json:"maintain_transport_budget_bytes"`
	}
	data, _ := atomicfile.Read(filepath.Join(root, aoci.ConfigFile))
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	_ = json.Unmarshal(data, &config)
	limits := Limits{ChunkTokens: config.Overview.ChunkTokens, MaintainBytes: config.MaintainBytes}
	limits.TooHigh = limits.ChunkTokens > MaxChunkTokens || limits.MaintainBytes > MaxMaintainBytes
	return limits
}

// Setting is one value in force, and the range that we offer for it.
type Setting struct {
	Value int `json:"value"`
	Min   int `json:"min"`
	Max   int `json:"max"`
}

// Settings are what a person can choose for a project.
type Settings struct {
	ChunkTokens Setting `json:"chunk_tokens"`
	// MaintainBytes is absent when the installed aoci has no such setting.
	MaintainBytes *Setting `json:"maintain_bytes,omitempty"`
	TooHigh       bool     `json:"too_high"`
}

// Ask has aoci name the values in force, its defaults included.
func Ask(ctx context.Context, repo aoci.Repo) (Settings, error) {
	settings := Settings{ChunkTokens: Setting{Min: MinChunkTokens, Max: MaxChunkTokens}, TooHigh: Read(repo.Root).TooHigh}
	if err := get(ctx, repo, chunkKey, &settings.ChunkTokens.Value); err != nil {
		return settings, err
	}
	maintain := Setting{Min: MinMaintainBytes, Max: MaxMaintainBytes}
	err := get(ctx, repo, maintainKey, &maintain.Value)
	if aoci.Refused(err) != nil {
		return settings, nil
	}
	settings.MaintainBytes = &maintain
	return settings, err
}

// configValue is a bare number, or an object that holds it as "value".
type configValue struct{ Value int }

func (c *configValue) UnmarshalJSON(text []byte) error {
	if json.Unmarshal(text, &c.Value) == nil {
		return nil
	}
	return json.Unmarshal(text, (*struct{ Value int })(c))
}

func get(ctx context.Context, repo aoci.Repo, key string, value *int) error {
	var answer configValue
	err := repo.Report(ctx, &answer, "config", "get", key)
	*value = answer.Value
	return err
}

// Set changes the values that are not zero. If either is out of range, neither changes.
func Set(ctx context.Context, repo aoci.Repo, chunkTokens, maintainBytes int) error {
	changes := []struct {
		key string
		Setting
	}{
		{maintainKey, Setting{maintainBytes, MinMaintainBytes, MaxMaintainBytes}},
		{chunkKey, Setting{chunkTokens, MinChunkTokens, MaxChunkTokens}},
	}
	for _, change := range changes {
		if change.Value != 0 && (change.Value < change.Min || change.Value > change.Max) {
			return fault.New("result_size_range", "value", change.Value, "min", change.Min, "max", change.Max)
		}
	}
	// Setting anything before "aoci init" would leave the repository in the old single-file layout.
	if _, err := os.Stat(filepath.Join(repo.Root, aoci.RootFile)); err != nil {
		return fault.Wrap(err, "result_size_no_index", "path", repo.Root)
	}
	for _, change := range changes {
		if change.Value == 0 {
			continue
		}
		if err := repo.SetConfig(ctx, change.key, strconv.Itoa(change.Value)); err != nil {
			return err
		}
	}
	return nil
}

// Mend lowers each value that is too high to the highest safe one, and leaves the other alone.
func Mend(ctx context.Context, repo aoci.Repo) error {
	lowered := func(value, highest int) int {
		if value > highest {
			return highest
		}
		return 0
	}
	limits := Read(repo.Root)
	return Set(ctx, repo, lowered(limits.ChunkTokens, MaxChunkTokens), lowered(limits.MaintainBytes, MaxMaintainBytes))
}
