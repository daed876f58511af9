package release

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/download"
	"aocitray/backend/fault"
	"aocitray/backend/platform/lazy"
)

// PinnedSums is a table of official hashes, which a build sets with -X to what FetchPinnedSums returned.
var PinnedSums string

const maxSumsSize = 1 << 20

var (
	sumsLine = lazy.Regexp(`^([0-9A-Fa-f]{64})[\s\p{Zs}]+\*?(?:\./)?(\S.*)$`)
	bareHash = lazy.Regexp(`^[0-9a-f]{64}$`)
)

// sums maps whole file names to hashes. An archive's name is a prefix of its SBOM's.
type sums map[string]string

func parseSums(data []byte) (sums, error) {
	if len(data) > maxSumsSize {
		return nil, fault.New("sums_unreadable")
	}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	table := sums{}
	for _, line := range strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' }) {
		match := sumsLine().FindStringSubmatch(strings.Trim(strings.TrimSpace(line), "\x1a"))
		if match == nil {
			continue
		}
		name, hash := match[2], strings.ToLower(match[1])
		if earlier, twice := table[name]; twice && earlier != hash {
			return nil, fault.New("sums_ambiguous", "name", name)
		}
		table[name] = hash
	}
	if len(table) == 0 {
		return nil, fault.New("sums_unreadable")
	}
	return table, nil
}

// archives lists the names of the release archives in the table.
func (s sums) archives() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(name string) bool { return !archiveName().MatchString(name) })
}

func pinnedSums() sums {
	table := sums{}
	for pair := range strings.SplitSeq(PinnedSums, ",") {
		if name, hash, ok := strings.Cut(pair, ":"); ok {
			table[name] = hash
		}
	}
	return table
}

// FetchPinnedSums gets the pinned version's hashes from the trusted origin, as a value for PinnedSums.
func FetchPinnedSums(ctx context.Context) (string, error) {
	table, err := fetchSums(ctx, download.Client{}, Pinned)
	if err != nil {
		return "", err
	}
	if table[ownAsset(Pinned)] == "" {
		return "", fault.New("sums_no_line", "name", ownAsset(Pinned))
	}
	var pairs []string
	for _, name := range table.archives() {
		pairs = append(pairs, name+":"+table[name])
	}
	return strings.Join(pairs, ","), nil
}

func fetchSums(ctx context.Context, client download.Client, version string) (sums, error) {
	data, err := client.Bytes(ctx, linksOf(version).Sums, maxSumsSize)
	if fault.Code(err) == fault.DownloadNotFound {
		return nil, fault.New("release_unknown", "version", version)
	}
	if err != nil {
		return nil, err
	}
	return parseSums(data)
}
