package source

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// importedBy lists the files that main imports, among the given files and some empty ones.
func importedBy(main string, files map[string]string, empty string) []string {
	imports := map[string][]string{}
	for file := range strings.FieldsSeq(empty) {
		imports[file] = nil
	}
	for file, text := range files {
		imports[file] = Imports(File{Path: file, Text: text})
	}
	var imported []string
	for file, importers := range Importers(imports) {
		if strings.Join(importers, " ") == main {
			imported = append(imported, file)
		}
	}
	return imported
}

func TestImportsFindTheirFilesAndNoOthers(t *testing.T) {
	for _, c := range []struct {
		main, text   string
		manifests    map[string]string
		want, decoys string
	}{
		{
			main:      "api/cmd/main.go",
			text:      "package main\nimport (\n\t\"encoding/json\"\n\tq \"x.io/shop/db\"\n\t\"x.io/shop\"\n\t\"y.io/lib/log\"\n\t// \"x.io/shop/old\"\n)",
			manifests: map[string]string{"api/go.mod": "module x.io/shop // ours\n"},
			want:      "api/db/open.go api/db/query.go api/shop.go",
			decoys:    "api/db/db_test.go api/db/schema.sql api/json/json.go api/log/log.go log/log.go api/old/old.go",
		},
		{main: "main.go", text: "package main\nimport \"shop/lib/db\"\nimport \"log\"", want: "lib/db/a.go", decoys: "db/a.go log/log.go"},
		{
			main: "web/src/app.ts",
			text: "import {\n  a,\n} from './a.js'\nexport * from \"../b\"\nimport './c.css?inline'\nconst d = () => import('@/d')\n" +
				"const e = require('#lib/e')\nimport f from '@shop/ui'\nimport fs from 'fs'\n// import old from './old'",
			manifests: map[string]string{
				"web/tsconfig.json": "{\n// ours\n\"compilerOptions\": {\"paths\": {\"#lib/*\": [\"./lib/*\"],},},}",
				"ui/package.json":   `{"name": "@shop/ui"}`,
			},
			want:   "web/src/a.ts web/b/index.tsx web/src/c.css web/src/d.vue web/lib/e.js ui/src/index.ts",
			decoys: "web/src/fs.ts web/src/old.ts other/src/d.vue web/src/e.js",
		},
		{
			main: "api/app/web/views.py",
			text: "import json, app.log as l\nfrom app.db import (\n  pool,  # ours\n  Row,\n)\nfrom . import forms\nfrom ..util import x\n" +
				"def f():\n    from app import NAME\n",
			want:   "api/app/log.py api/app/db/pool.py api/app/db/__init__.py api/app/web/forms.py api/app/util.py api/app/__init__.py",
			decoys: "api/app/json.py tools/json.py api/app/db/other.py api/app/web/__init__.py",
		},
		{
			main:   "web/src/main/java/a/Main.java",
			text:   "import a.b.Cart;\nimport static a.b.Tax.RATE;\nimport a.c.*;\nimport a.b.Order.Line;\nimport java.util.List;",
			want:   "core/src/a/b/Cart.java core/src/a/b/Tax.java core/src/a/c/One.java core/src/a/c/Two.java core/src/a/b/Order.kt",
			decoys: "core/src/a/util/List.java core/src/a/x/Cart.java core/src/a/c/deep/Three.java",
		},
		{
			main: "cli/src/net/client.rs",
			text: "mod retry;\nuse crate::{\n  db::{self, pool::Pool as P},\n  Error,\n};\nuse super::tls;\npub use shop_core::cart::Cart;\nuse std::io;\n" +
				"mod tests {\n    use super::*;\n}",
			manifests: map[string]string{"core/Cargo.toml": "[package]\nversion = \"1\"\nname = \"shop-core\"\n"},
			want:      "cli/src/net/client/retry.rs cli/src/db/mod.rs cli/src/db/pool.rs cli/src/main.rs cli/src/net/tls.rs core/src/cart.rs",
			decoys:    "cli/src/io.rs cli/src/net/mod.rs core/src/lib.rs core/src/db/pool.rs",
		},
		{
			main:   "src/unix/core.c",
			text:   "#include \"internal.h\"\n#include \"../queue.h\"\n# include <shop/api.h>\n#include <time.h>\n#include \"common.h\" // ours\n#include <shop.h>",
			want:   "src/unix/internal.h src/queue.h include/shop/api.h src/common.h include/shop.h",
			decoys: "src/win/internal.h src/unix/time.h tools/common.h",
		},
	} {
		files := map[string]string{c.main: c.text}
		for name, text := range c.manifests {
			files[name] = text
		}
		assert.ElementsMatch(t, strings.Fields(c.want), importedBy(c.main, files, c.want+" "+c.decoys), c.main)
	}
}

func TestImportsOfAnyTextAreSingleLines(t *testing.T) {
	pieces := strings.Split("import |from |use |mod |#include|package a\n|module |a|.|..|/|::|super|crate|*|{|}|(|)|,|;|\"|'|`|<|\n| ", "|")
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		imports := map[string][]string{}
		for _, file := range []string{"a.go", "go.mod", "a/a.ts", "a/a.py", "a.rs", "A.java", "a.php", "a.c"} {
			imports[file] = Imports(File{Path: file, Text: text.String()})
			require.NotContains(t, strings.Join(imports[file], " "), "\n", "%s: %q", file, text.String())
		}
		for file, importers := range Importers(imports) {
			require.Contains(t, imports, file)
			require.NotContains(t, importers, file)
		}
	}
}
