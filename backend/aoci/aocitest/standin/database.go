package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"aocitray/backend/aoci/aocitest/knobs"
)

const (
	acceptedFile = ".aoci/database-baseline.json"
	evidenceDir  = ".aoci/database/evidence/"
)

type source struct {
	ID            string   `json:"source_id"`
	Engine        string   `json:"engine"`
	Database      string   `json:"database"`
	Namespaces    []string `json:"namespaces"`
	ExcludeTables []string `json:"exclude_tables,omitempty"`
	Variable      string   `json:"credential_env"`
	Enabled       bool     `json:"enabled"`
}

// snapshot maps each table's reference to the hash of its evidence.
type snapshot struct {
	Hash   string            `json:"source_snapshot_sha256"`
	Tables map[string]string `json:"table_hashes"`
}

func (r repo) evidence(id string) (saved snapshot) {
	_ = r.load(evidenceDir+id+"/snapshot.json", &saved)
	return saved
}

func (r repo) accepted() map[string]snapshot {
	all := map[string]snapshot{}
	_ = r.load(acceptedFile, &all)
	return all
}

func tableEvidenceFile(sourceID, hash string) string {
	return evidenceDir + sourceID + "/tables/" + hash + ".json"
}

func inspectSource(_ call, s source) (any, error) {
	tables, err := s.read()
	return object{"source_id": s.ID, "server_version": "stand-in", "visible_tables": len(tables)}, err
}

func snapshotSource(c call, s source) (any, error) {
	taken, err := c.takeSnapshot(s)
	return object{"source_snapshot_sha256": taken.Hash, "visible_tables": len(taken.Tables)}, err
}

func addSource(c call, settings config) (any, error) {
	s := source{ID: c.flag("source-id"), Engine: c.flag("engine"), Database: c.flag("database-name"), Enabled: true}
	s.Variable = cmp.Or(c.flag("credential-env"), "AOCI_DB_"+strings.ToUpper(strings.ReplaceAll(s.ID, "-", "_"))+"_DSN")
	s.ExcludeTables, _ = c.flags.GetStringSlice("exclude-table")
	s.Namespaces, _ = c.flags.GetStringSlice("namespace")
	if len(s.Namespaces) == 0 {
		s.Namespaces = []string{cmp.Or(map[string]string{"mysql": s.Database}[s.Engine], "public")}
	}
	others := slices.DeleteFunc(slices.Clone(settings.Sources), func(other source) bool { return other.ID == s.ID })
	if len(others) < len(settings.Sources) && !c.on("replace") {
		return nil, refuse(3, "database_source_exists", "%s exists", s.ID)
	}
	settings.Sources = slices.Concat(others, []source{s})
	return object{"source": s}, c.save(configFile, settings)
}

func withSource(command func(call, source) (any, error)) func(call) (any, error) {
	return configured(func(c call, settings config) (any, error) {
		for _, s := range settings.Sources {
			if s.ID == c.flag("source") {
				return command(c, s)
			}
		}
		return nil, refuse(3, "database_source_not_found", "no such source")
	})
}

var (
	mysqlString = regexp.MustCompile(`(?s)^([^:]*):(.*)@tcp\((.*)\)/([^/?]*)(\?[^/]*)?$`)
	demandsTLS  = regexp.MustCompile(`sslmode=(require|verify)|tls=(true|skip-verify)`)
)

// read asks a stand-in database on loopback for its tables. Such a database has no TLS.
func (s source) read() (map[string][]string, error) {
	text := os.Getenv(s.Variable)
	if text == "" {
		return nil, refuse(3, "database_credential_env_missing", "%s is not set", s.Variable)
	}
	var login knobs.Login
	var address, query string
	if match := mysqlString.FindStringSubmatch(text); match != nil && s.Engine == "mysql" {
		login, address, query = knobs.Login{User: match[1], Password: match[2], Database: match[4]}, match[3], match[5]
	} else if u, err := url.Parse(text); err == nil && s.Engine != "mysql" {
		password, _ := u.User.Password()
		login, address, query = knobs.Login{User: u.User.Username(), Password: password, Database: strings.TrimPrefix(u.Path, "/")}, u.Host, u.RawQuery
	}
	catalog := knobs.Catalog{Refusal: "connection_failed"}
	if strings.HasPrefix(address, "127.0.0.1:") && !demandsTLS.MatchString(query) {
		if conn, err := net.Dial("tcp", address); err == nil {
			defer conn.Close()
			_ = json.NewEncoder(conn).Encode(login)
			_ = json.NewDecoder(conn).Decode(&catalog)
		}
	}
	if catalog.Refusal != "" {
		return nil, refuse(10, "database_"+catalog.Refusal, "%s could not be read", s.ID)
	}
	maps.DeleteFunc(catalog.Tables, func(name string, _ []string) bool { return slices.Contains(s.ExcludeTables, name) })
	return catalog.Tables, nil
}

func (r repo) takeSnapshot(s source) (snapshot, error) {
	taken := snapshot{Tables: map[string]string{}}
	tables, err := s.read()
	if err == nil {
		err = os.MkdirAll(r.path(evidenceDir+s.ID+"/tables"), 0o755)
	}
	if err != nil {
		return taken, err
	}
	for name, names := range tables {
		var columns []object
		for i, column := range names {
			columns = append(columns, object{"ordinal": i + 1, "name": column, "native_type": "text", "nullable": true})
		}
		ref := tablePrefix + s.ID + "/" + url.PathEscape(s.Namespaces[0]) + "/" + url.PathEscape(name)
		taken.Tables[ref] = digest(ref, names)
		evidence := object{
			"object_ref": ref, "engine": s.Engine, "source_id": s.ID, "database": s.Database,
			"namespace": s.Namespaces[0], "name": name, "kind": "base_table", "columns": columns,
		}
		file := r.path(tableEvidenceFile(s.ID, taken.Tables[ref]))
		err = errors.Join(err, os.WriteFile(file, []byte(encode(evidence)), 0o644))
	}
	taken.Hash = digest(s.Database, taken.Tables)
	return taken, errors.Join(err, r.save(evidenceDir+s.ID+"/snapshot.json", taken))
}

func verifySource(c call, s source) (any, error) {
	now, err := c.takeSnapshot(s)
	if r, refused := errors.AsType[refusal](err); refused && r.status == 10 {
		return exiting{1, object{"source_status": "source_unavailable", "error_code": r.code, "items": []object{}}}, nil
	}
	was, known := c.accepted()[s.ID]
	all := maps.Clone(now.Tables)
	maps.Copy(all, was.Tables)
	items := []object{}
	for _, ref := range sorted(all) {
		item := object{"object_ref": ref, "status": "unchanged", "baseline_sha256": was.Tables[ref], "current_sha256": now.Tables[ref]}
		switch {
		case was.Tables[ref] == "":
			item["status"] = "new"
		case now.Tables[ref] == "":
			item["status"] = "removed"
		case was.Tables[ref] != now.Tables[ref]:
			item["status"], item["changed_components"] = "changed", []string{"columns"}
		}
		items = append(items, item)
	}
	report := object{"source_status": "available", "source_snapshot_sha256": now.Hash, "baseline_present": known, "items": items}
	if was.Hash != now.Hash {
		return exiting{1, report}, err
	}
	return report, err
}

func acceptSnapshot(c call, s source) (any, error) {
	all := c.accepted()
	all[s.ID] = c.evidence(s.ID)
	if all[s.ID].Hash == "" || all[s.ID].Hash != c.flag("snapshot-sha") {
		return nil, refuse(2, "database_snapshot_binding_mismatch", "not the saved snapshot")
	}
	return object{"accepted_tables": len(all[s.ID].Tables)}, c.save(acceptedFile, all)
}
