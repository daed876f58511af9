// Package resultsize keeps aoci's answers below the size at which DSH cuts their middle out.
package resultsize

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"aocitray/backend/aoci"
	"aocitray/backend/fault"
	"aocitray/backend/index"
)

// The ranges that we offer. DSH cuts a result at 50,000 bytes, and a chunk takes about
// three bytes a token and 1,100 more. The lower ends are aoci's own.
const (
	MinChunkTokens   = 4000
	MaxChunkTokens   = 15000
	MinMaintainBytes = 16 << 10
	MaxMaintainBytes = 44 << 10
	// MaxDatabaseBytes is also the least that aoci takes, so it is no range. It counts only the
	// tables' schemas: aoci's rules and report come on top.
	MaxDatabaseBytes = 32 << 10
	// Unlike aoci's other defaults, this one is over DSH's cut.
	defaultDatabaseBytes = 64 << 10
)

const (
	chunkKey    = "overview_delivery.chunk_tokens"
	maintainKey = "maintain_transport_budget_bytes"
	databaseKey = "database_cognition_batch_evidence_bytes"
)

// Limits are a repository's settings. Zero means that it leaves one to aoci.
type Limits struct {
	ChunkTokens, MaintainBytes int
	// DatabaseBytes is the size in force for a batch of tables. It is zero without a database.
	DatabaseBytes int
	// TooHigh says that DSH may damage an answer.
	TooHigh bool
}

// Read looks at the repository's configuration and starts no process. aoci takes these values from
// the team's file alone. A file that cannot be read gives no limits: the project's check reports it.
func Read(root string) Limits {
	config, _ := index.At(root).Config()
	limits := Limits{ChunkTokens: config.Overview.ChunkTokens, MaintainBytes: config.MaintainBytes}
	if slices.ContainsFunc(config.Sources, func(source aoci.Declaration) bool { return source.Enabled }) {
		limits.DatabaseBytes = cmp.Or(config.DatabaseBatchBytes, defaultDatabaseBytes)
	}
	limits.TooHigh = limits.ChunkTokens > MaxChunkTokens ||
		limits.MaintainBytes > MaxMaintainBytes ||
		limits.DatabaseBytes > MaxDatabaseBytes
	return limits
}

// Service reads and changes the sizes in projects. Each change answers with the values then in force.
type Service struct{ Gate *index.Gate }

// Dial is one value in force, and the range that we offer for it.
type Dial struct {
	Value int `json:"value"`
	Min   int `json:"min"`
	Max   int `json:"max"`
}

// Dials are what a person can choose for a project.
type Dials struct {
	ChunkTokens Dial `json:"chunk_tokens"`
	// MaintainBytes is absent when the installed aoci has no such setting.
	MaintainBytes *Dial `json:"maintain_bytes,omitempty"`
	TooHigh       bool  `json:"too_high"`
}

// Ask has aoci name the values in force, its defaults included.
func (s Service) Ask(ctx context.Context, root string) (Dials, error) {
	repo, err := s.Gate.Repo(ctx, root)
	if err != nil {
		return Dials{}, err
	}
	settings := Dials{ChunkTokens: Dial{Min: MinChunkTokens, Max: MaxChunkTokens}, TooHigh: Read(repo.Root).TooHigh}
	if err := get(ctx, repo, chunkKey, &settings.ChunkTokens.Value); err != nil {
		return settings, err
	}
	maintain := Dial{Min: MinMaintainBytes, Max: MaxMaintainBytes}
	err = get(ctx, repo, maintainKey, &maintain.Value)
	if aoci.Refused(err) != nil { // This aoci does not know the key.
		return settings, nil
	}
	settings.MaintainBytes = &maintain
	return settings, err
}

// configValue is a bare number. Later releases of aoci give an object that holds it as "value".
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
func (s Service) Set(ctx context.Context, root string, chunkTokens, maintainBytes int) (Dials, error) {
	for _, wanted := range []Dial{
		{Value: maintainBytes, Min: MinMaintainBytes, Max: MaxMaintainBytes},
		{Value: chunkTokens, Min: MinChunkTokens, Max: MaxChunkTokens},
	} {
		if wanted.Value != 0 && (wanted.Value < wanted.Min || wanted.Value > wanted.Max) {
			return Dials{}, fault.New("result_size_range", "value", wanted.Value, "min", wanted.Min, "max", wanted.Max)
		}
	}
	return s.change(ctx, root, Limits{ChunkTokens: chunkTokens, MaintainBytes: maintainBytes})
}

// Mend lowers each value that is too high to the highest safe one, and leaves the others alone.
func (s Service) Mend(ctx context.Context, root string) (Dials, error) {
	lowered := func(value, highest int) int {
		if value > highest {
			return highest
		}
		return 0
	}
	limits := Read(root)
	return s.change(ctx, root, Limits{
		ChunkTokens:   lowered(limits.ChunkTokens, MaxChunkTokens),
		MaintainBytes: lowered(limits.MaintainBytes, MaxMaintainBytes),
		DatabaseBytes: lowered(limits.DatabaseBytes, MaxDatabaseBytes),
	})
}

// change sets the limits that are not zero.
func (s Service) change(ctx context.Context, root string, wanted Limits) (Dials, error) {
	files := index.At(root)
	err := s.Gate.Change(ctx, root, func(repo aoci.Repo) error {
		// Setting anything before "aoci init" would leave the repository in the old single-file layout.
		if !files.Has(aoci.RootFile) {
			return fault.New("result_size_no_index", "path", root)
		}
		// Not every aoci has this key, so it goes first: a refusal then changes nothing.
		if err := set(ctx, repo, maintainKey, wanted.MaintainBytes); err != nil {
			return err
		}
		if err := set(ctx, repo, chunkKey, wanted.ChunkTokens); err != nil {
			return err
		}
		if wanted.DatabaseBytes == 0 {
			return nil
		}
		return FitDatabaseBatches(root)
	})
	if err != nil {
		return Dials{}, err
	}
	return s.Ask(ctx, root)
}

// FitDatabaseBatches lowers the size of a batch of tables, if DSH would cut one. No aoci has a
// command for it. Call it inside the gate.
func FitDatabaseBatches(root string) error {
	if Read(root).DatabaseBytes <= MaxDatabaseBytes {
		return nil
	}
	return index.At(root).SetNumber(databaseKey, MaxDatabaseBytes)
}

func set(ctx context.Context, repo aoci.Repo, key string, value int) error {
	if value == 0 {
		return nil
	}
	return repo.SetConfig(ctx, key, strconv.Itoa(value))
}
