package database

import (
	"cmp"
	"fmt"
	"strings"
)

// Grants returns the least SQL that lets an account see a source's tables. REFERENCES shows
// a table's definition, and unlike SELECT lets nobody read a row.
func Grants(s Description) string {
	user := cmp.Or(strings.TrimSpace(s.User), "aoci_reader")
	database := cmp.Or(strings.TrimSpace(s.Database), "your_database")
	if s.Engine == MySQL {
		// In a grant, these are wildcards that would reach other databases.
		database = strings.NewReplacer(`\`, `\\`, "_", `\_`, "%", `\%`).Replace(database)
		return fmt.Sprintf("GRANT REFERENCES ON %s.* TO %s@`%%`;\n", quote(database, "`"), quote(user, "`"))
	}
	c := connection{Description: s}
	c.tidyNamespaces(nil)
	user = quote(user, `"`)
	sql := fmt.Sprintf("GRANT CONNECT ON DATABASE %s TO %s;\n", quote(database, `"`), user)
	for _, namespace := range c.Namespaces {
		sql += fmt.Sprintf(`GRANT USAGE ON SCHEMA %[1]s TO %[2]s;
GRANT REFERENCES ON ALL TABLES IN SCHEMA %[1]s TO %[2]s;
ALTER DEFAULT PRIVILEGES IN SCHEMA %[1]s GRANT REFERENCES ON TABLES TO %[2]s;
`, quote(namespace, `"`), user)
	}
	return sql
}

func quote(name, mark string) string { return mark + strings.ReplaceAll(name, mark, mark+mark) + mark }
