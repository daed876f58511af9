package aoci

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	"aocitray/backend/platform/atomicfile"
	"aocitray/backend/platform/lazy"
)

const evidenceDir = ".aoci/database/evidence"

// Declaration is a database as the repository's configuration declares it. It holds no address.
type Declaration struct {
	ID                string   `json:"source_id"`
	Engine            string   `json:"engine"`
	Database          string   `json:"database"`
	Namespaces        []string `json:"namespaces"`
	IncludeNamespaces []string `json:"include_namespaces,omitempty"`
	ExcludeNamespaces []string `json:"exclude_namespaces,omitempty"`
	IncludeTables     []string `json:"include_tables,omitempty"`
	ExcludeTables     []string `json:"exclude_tables,omitempty"`
	// Variable names the environment variable from which aoci takes the connection string.
	Variable       string `json:"credential_env"`
	ConnectSeconds int    `json:"connect_timeout_seconds"`
	QuerySeconds   int    `json:"query_timeout_seconds"`
	Enabled        bool   `json:"enabled"`
}

// SourceVariable is the variable that aoci reads for a source unless another is declared.
func SourceVariable(id string) string {
	return "AOCI_DB_" + strings.ToUpper(strings.ReplaceAll(id, "-", "_")) + "_DSN"
}

// SourceList is the part of aoci's configuration that declares databases.
type SourceList struct {
	Sources []Declaration `json:"database_sources"`
}

func readJSON(root, name string, value any) error {
	data, err := atomicfile.Read(filepath.Join(root, name))
	if err != nil {
		return err
	}
	return json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), value)
}

// Declare adds a source to the configuration, or replaces the one with its id. aoci has no
// command that takes a source out again.
func (r Repo) Declare(ctx context.Context, s Declaration) error {
	args := []string{
		"database", "source", "add", "--replace", "--source-id=" + s.ID, "--engine=" + s.Engine,
		"--database-name=" + s.Database, "--credential-env=" + s.Variable,
		"--connect-timeout=" + strconv.Itoa(s.ConnectSeconds), "--query-timeout=" + strconv.Itoa(s.QuerySeconds),
	}
	for flag, values := range map[string][]string{
		"--namespace=": s.Namespaces, "--include-namespace=": s.IncludeNamespaces, "--exclude-namespace=": s.ExcludeNamespaces,
		"--include-table=": s.IncludeTables, "--exclude-table=": s.ExcludeTables,
	} {
		if len(values) > 0 {
			var list strings.Builder // aoci reads a list as a line of CSV.
			_ = csv.NewWriter(&list).WriteAll([][]string{values})
			args = append(args, flag+strings.TrimSuffix(list.String(), "\n"))
		}
	}
	return r.Do(ctx, args...)
}

// Inspection is what an account can see.
type Inspection struct {
	ServerVersion string `json:"server_version"`
	Tables        int    `json:"visible_tables"`
}

// Inspect connects to a source and writes nothing.
func (r Repo) Inspect(ctx context.Context, source string) (Inspection, error) {
	var inspection Inspection
	err := r.Report(ctx, &inspection, "database", "source", "inspect", "--source="+source)
	return inspection, err
}

// Comparison holds a live schema against the accepted one.
type Comparison struct {
	Snapshot        string       `json:"source_snapshot_sha256"`
	Accepted        bool         `json:"baseline_present"`
	IdentityChanged bool         `json:"source_identity_changed"`
	Tables          []TableDrift `json:"items"`
}

// TableDrift is one table of a Comparison.
type TableDrift struct {
	Ref TableRef `json:"object_ref"`
	// Status is "new", "changed", "removed" or "unchanged".
	Status     string   `json:"status"`
	Components []string `json:"changed_components"`
	// Was and Now name the table's evidence.
	Was string `json:"baseline_sha256"`
	Now string `json:"current_sha256"`
}

// Compare connects to a source and replaces its evidence with what it sees, even when lost
// grants let it see nothing. A failure to connect is returned as a Refusal, as Inspect does.
func (r Repo) Compare(ctx context.Context, source string) (Comparison, error) {
	var report struct {
		Comparison
		Code string `json:"error_code"`
	}
	err := r.Report(ctx, &report, "database", "verify", "--source="+source)
	switch {
	case err != nil:
	case report.Code != "":
		err = refusedFault("database verify", &Refusal{Code: report.Code})
	case report.Snapshot == "":
		err = notUnderstood("database verify", "the report names no snapshot")
	}
	return report.Comparison, err
}

// Snapshot connects to a source and replaces its evidence.
func (r Repo) Snapshot(ctx context.Context, source string) error {
	return r.Do(ctx, "database", "snapshot", "--source="+source)
}

// AcceptSnapshot records a person's consent to the evidence with exactly that hash.
func (r Repo) AcceptSnapshot(ctx context.Context, source, snapshot string) error {
	return r.Do(ctx, "database", "baseline", "accept", "--source="+source, "--snapshot-sha="+snapshot)
}

// BootstrapCause reports whether aoci would not add the table volume, and why, if it says:
// "code_governance_not_ready" until the code index is aligned.
func BootstrapCause(err error) (cause string, stopped bool) {
	refusal := Refused(err)
	if refusal == nil || refusal.Code != "database_bootstrap_stopped" {
		return "", false
	}
	var details struct {
		Cause string `json:"cause_code"`
	}
	_ = json.Unmarshal(refusal.Details, &details)
	return strings.TrimPrefix(details.Cause, "database_bootstrap_"), true
}

// Bootstrap adds the empty table volume to the index.
func (r Repo) Bootstrap(ctx context.Context) error {
	return r.Do(ctx, "database", "cognition", "bootstrap")
}

// SavedSnapshot is the hash of the evidence that a repository holds for a source, or "".
func SavedSnapshot(root, source string) string {
	var saved Comparison
	_ = readJSON(root, filepath.Join(evidenceDir, source, "snapshot.json"), &saved)
	return saved.Snapshot
}

// Column is one column in a table's evidence.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"native_type"`
	Nullable bool   `json:"nullable"`
	// Default is nil if there is none. MySQL gives DEFAULT '' as an empty string.
	Default *string `json:"default_expression,omitempty"`
}

// Columns reads the evidence that a TableDrift names.
func Columns(root, source, evidence string) ([]Column, error) {
	var table struct {
		Columns []Column `json:"columns"`
	}
	err := readJSON(root, filepath.Join(evidenceDir, source, "tables", filepath.Base(evidence)+".json"), &table)
	return table.Columns, err
}

var plainName = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_$-]*$`)

// IsPlainName reports whether aoci can write an entry for a table, or in a namespace, of that name.
func IsPlainName(name string) bool { return plainName().MatchString(name) }

// TableRef is "database://source/namespace/table", with the last two escaped as in a URL.
type TableRef string

// Parts splits the reference. All are empty for a reference to something else.
func (t TableRef) Parts() (source, namespace, table string) {
	rest, isTable := strings.CutPrefix(string(t), "database://")
	parts := strings.Split(rest, "/")
	if !isTable || len(parts) != 3 {
		return "", "", ""
	}
	namespace, _ = url.PathUnescape(parts[1])
	table, _ = url.PathUnescape(parts[2])
	return parts[0], namespace, table
}

// Name is "namespace.table".
func (t TableRef) Name() string {
	_, namespace, table := t.Parts()
	return namespace + "." + table
}
