package main

import (
	"encoding/json"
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

// snapshot is a source's schema at one time.
type snapshot struct {
	Hash   string      `json:"source_snapshot_sha256"`
	Tables []tableHash `json:"tables"`
}

type tableHash struct {
	Ref  string `json:"object_ref"`
	Hash string `json:"table_evidence_sha256"`
}

func (s snapshot) byTable() map[string]string {
	hashes := map[string]string{}
	for _, table := range s.Tables {
		hashes[table.Ref] = table.Hash
	}
	return hashes
}

func savedSnapshot(id string) (saved snapshot) {
	load(evidenceDir+id+"/snapshot.json", &saved)
	return saved
}

func acceptedSnapshots() map[string]snapshot {
	all := map[string]snapshot{}
	load(acceptedFile, &all)
	return all
}

func (s source) isAccepted() bool {
	saved := savedSnapshot(s.ID).Hash
	return saved != "" && saved == acceptedSnapshots()[s.ID].Hash
}

func addSource() any {
	s := source{
		ID: flag("source-id"), Engine: flag("engine"), Database: flag("database-name"), Variable: flag("credential-env"),
		Namespaces: *namespaces, ExcludeTables: *excludeTables, Enabled: true,
	}
	settings := readConfig()
	settings.Sources = slices.DeleteFunc(settings.Sources, func(other source) bool { return other.ID == s.ID })
	settings.Sources = append(settings.Sources, s)
	save(configFile, settings)
	return "added"
}

// namedSource is the source that the command names.
func namedSource() source {
	sources := readConfig().Sources
	return sources[slices.IndexFunc(sources, func(s source) bool { return s.ID == flag("source") })]
}

var (
	mysqlString = regexp.MustCompile(`(?s)^([^:]*):(.*)@tcp\((.*)\)/([^/?]*)(\?[^/]*)?$`)
	demandsTLS  = regexp.MustCompile(`sslmode=(require|verify)|tls=(true|skip-verify)`)
)

// connection reads the source's connection string.
func (s source) connection() (login knobs.Login, address, options string) {
	text := os.Getenv(s.Variable)
	match := mysqlString.FindStringSubmatch(text)
	if s.Engine == "mysql" && match != nil {
		return knobs.Login{User: match[1], Password: match[2], Database: match[4]}, match[3], match[5]
	}
	u, err := url.Parse(text)
	if s.Engine == "mysql" || err != nil {
		return login, "", ""
	}
	password, _ := u.User.Password()
	return knobs.Login{User: u.User.Username(), Password: password, Database: strings.TrimPrefix(u.Path, "/")}, u.Host, u.RawQuery
}

// tables asks a stand-in database on loopback for its tables and their columns. Such a database has no TLS.
func (s source) tables() map[string][]string {
	login, address, options := s.connection()
	catalog := knobs.Catalog{Refusal: "connection_failed"}
	if strings.HasPrefix(address, "127.0.0.1:") && !demandsTLS.MatchString(options) {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			defer conn.Close()
			_ = json.NewEncoder(conn).Encode(login)
			_ = json.NewDecoder(conn).Decode(&catalog)
		}
	}
	if catalog.Refusal != "" {
		refuse(10, "database_"+catalog.Refusal, s.ID+" could not be read")
	}
	maps.DeleteFunc(catalog.Tables, func(name string, _ []string) bool { return slices.Contains(s.ExcludeTables, name) })
	return catalog.Tables
}

func inspectSource() any {
	return object{"server_version": "stand-in", "visible_tables": len(namedSource().tables())}
}

// takeSnapshot replaces the named source's evidence.
func takeSnapshot() (taken snapshot) {
	s := namedSource()
	tables := s.tables()
	must(os.MkdirAll(inRepo(evidenceDir+s.ID+"/tables"), 0o755))
	for _, name := range sorted(tables) {
		var columns []object
		for _, column := range tables[name] {
			columns = append(columns, object{"name": column, "native_type": "text", "nullable": true})
		}
		ref := tablePrefix + s.ID + "/" + url.PathEscape(s.Namespaces[0]) + "/" + url.PathEscape(name)
		hash := digest(ref, tables[name])
		taken.Tables = append(taken.Tables, tableHash{ref, hash})
		// Not through save, which would sync each of a thousand files.
		definition := encode(object{"name": name, "columns": columns})
		must(os.WriteFile(inRepo(evidenceDir+s.ID+"/tables/"+hash+".json"), []byte(definition), 0o644))
	}
	taken.Hash = digest(s.Database, taken.Tables)
	save(evidenceDir+s.ID+"/snapshot.json", taken)
	return taken
}

func verifySource() any {
	taken, refused := try(func() any { return takeSnapshot() })
	if refused != nil {
		exitStatus = 1
		return object{"source_status": "source_unavailable", "error_code": refused.Code}
	}
	live := taken.(snapshot)
	accepted, known := acceptedSnapshots()[flag("source")]
	if live.Hash != accepted.Hash {
		exitStatus = 1
	}
	was, now := accepted.byTable(), live.byTable()
	all := maps.Clone(now)
	maps.Copy(all, was)
	var items []object
	for _, ref := range sorted(all) {
		item := object{"object_ref": ref, "status": "unchanged", "baseline_sha256": was[ref], "current_sha256": now[ref]}
		switch {
		case was[ref] == "":
			item["status"] = "new"
		case now[ref] == "":
			item["status"] = "removed"
		case was[ref] != now[ref]:
			item["status"], item["changed_components"] = "changed", []string{"columns"}
		}
		items = append(items, item)
	}
	return object{"source_status": "available", "source_snapshot_sha256": live.Hash, "baseline_present": known, "items": items}
}

func acceptSnapshot() any {
	id, all := namedSource().ID, acceptedSnapshots()
	all[id] = savedSnapshot(id)
	if all[id].Hash == "" || all[id].Hash != flag("snapshot-sha") {
		refuse(2, "database_snapshot_binding_mismatch", "not the saved snapshot")
	}
	save(acceptedFile, all)
	return "accepted"
}
