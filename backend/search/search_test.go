package search

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"aocitray/backend/aoci/aocitest"
	"aocitray/backend/fault"
	"aocitray/backend/git/gittest"
	"aocitray/backend/i18n"
	"aocitray/backend/machinetest"
	"aocitray/backend/store"
)

// searcher stands for one process.
type searcher struct {
	t     *testing.T
	store *store.Store
	root  string
	pool  *pool
}

func start(t *testing.T, files map[string]string) searcher {
	data := store.Open(machinetest.Isolate(t).DataDir)
	return searcher{t, data, gittest.New(t, "项目 one", files), new(pool)}
}

func (s searcher) another() searcher {
	s.pool = new(pool)
	return s
}

func (s searcher) dir() string { return indexDir(s.store, keyOf(s.root)) }

// find searches as if freshFor had passed since the last query.
func (s searcher) find(query string) []Hit {
	s.t.Helper()
	if x := s.pool.open[s.dir()]; x != nil {
		x.scannedAt = x.scannedAt.Add(-freshFor)
	}
	answer, err := s.pool.search(s.t.Context(), s.store, Question{Root: s.root, Query: query, Limit: MaxLimit, Keep: time.Hour})
	require.NoError(s.t, err)
	return answer.Results
}

func (s searcher) paths(query string) (found []string) {
	s.t.Helper()
	for _, result := range s.find(query) {
		found = append(found, result.Path)
	}
	return found
}

func (s searcher) first(query string) Hit {
	s.t.Helper()
	results := s.find(query)
	require.NotEmpty(s.t, results, query)
	return results[0]
}

// shop has code, docs and configuration on the same subjects, and more code than fits an answer.
func shop() map[string]string {
	files := map[string]string{
		"src/billing/invoice.ts": "import { round } from './money'\n\n// Adds tax to each line.\nexport function calculateInvoiceTotal(lines) {\n" +
			"  return round(sum(lines))\n}\n\nexport function voidInvoice(id) {\n  throw new Error('this order is already closed')\n}\n",
		"src/billing/money.ts":        "export function round(total) {\n  return total\n}\n",
		"src/billing/invoice.test.ts": "test('total', () => {\n  calculateInvoiceTotal([])\n  calculateInvoiceTotal([1])\n})\n",
		"src/net/proxy.go":            "package net\n\n// Dial connects through the proxy, within the timeout.\nfunc Dial(proxy string, timeout int) {}\n",
		"src/net/server.go":           "package net\n\nfunc Listen(port int) {\n\t// The database pool is opened first.\n}\n",
		"src/stock.py":                "# 下单时扣减库存，失败则回滚\ndef reserve(item):\n    pass\n",
		"src/user.py":                 "# 用户登录，密码存在数据库\ndef enter(name):\n    pass\n",
		"docs/network.md":             "# Network\n\nGeneral notes.\n\n## Working behind a proxy\n\nSet the proxy address before the first start.\n\n## Ports\n\nAny.\n",
		"README.md":                   "# Shop\n\n## Install\n\nDownload it and run the installer.\n",
		"deploy/app.yaml":             "server:\n  port: 8080\ndatabase:\n  pool_size: 20\n  timeout: 5s\n",
		".github/workflows/ci.yml":    "jobs:\n  lint:\n    steps:\n      - run: eslint .\n",
		"package-lock.json":           `{"packages": {"proxy": 1, "invoice": 1, "eslint": 1}}`,
	}
	for i := range 12 {
		files[fmt.Sprintf("src/handlers/h%d.go", i)] = "package handlers\n\n// An order may be closed already; this uses the proxy and the database.\nfunc Handle() {}\n"
	}
	return files
}

func TestQuestionsFindTheirFile(t *testing.T) {
	s := start(t, shop())
	for query, want := range map[string]string{
		"calculateInvoiceTotal":                    "src/billing/invoice.ts",
		"calculate_invoice_total":                  "src/billing/invoice.ts",
		"where are invoice totals calculated?":     "src/billing/invoice.ts",
		"this order is already closed":             "src/billing/invoice.ts",
		"money.ts":                                 "src/billing/money.ts",
		"tests of the invoice total":               "src/billing/invoice.test.ts",
		"dialing through a proxy":                  "src/net/proxy.go",
		"what do the docs say about the proxy":     "docs/network.md",
		"how do I work behind a proxy":             "docs/network.md",
		"how to install":                           "README.md",
		"where is the database timeout configured": "deploy/app.yaml",
		"database pool size":                       "deploy/app.yaml",
		"which workflow runs eslint":               ".github/workflows/ci.yml",
		"在哪里扣减库存":                                  "src/stock.py",
		"登录":                                       "src/user.py",
		"密":                                        "src/user.py",
	} {
		assert.Equal(t, want, s.first(query).Path, query)
	}
	assert.Equal(t, []string{"src/stock.py"}, s.paths("库存"), "sharing single characters is not a match")
	assert.Empty(t, s.paths("the zeppelin"))
}

func TestAResultShowsWhereAndWhy(t *testing.T) {
	s := start(t, shop())
	result := s.first("adds tax")
	assert.Equal(t, Hit{
		Path: "src/billing/invoice.ts", Symbol: "calculateInvoiceTotal", StartLine: 3, EndLine: 6, ExcerptLine: 3,
		Excerpt: "// Adds tax to each line.\nexport function calculateInvoiceTotal(lines) {\n  return round(sum(lines))",
		Why:     []Clue{{"text", "adds, tax"}},
	}, result)
	heading := s.first("docs on the proxy address")
	assert.Equal(t, []any{"Working behind a proxy", 5, 7}, []any{heading.Symbol, heading.StartLine, heading.EndLine})
	for _, signal := range []string{"text", "symbol", "path", "entry", "history", "import", "recent"} {
		assert.True(t, i18n.Has("search.why."+signal), signal)
	}
}

func TestAHugeLineIsCutAroundTheMatch(t *testing.T) {
	filler := strings.Repeat("ab ", 150_000)
	s := start(t, map[string]string{"a.js": strings.Repeat("\n", 1000) + filler + "needle " + filler})
	excerpt := s.first("needle").Excerpt
	assert.Regexp(t, `^…[ab ]+needle[ab ]+…$`, excerpt)
	assert.Len(t, []rune(excerpt), excerptWidth+2)
}

func TestFilesAsWindowsSavesThemGiveTheSameResult(t *testing.T) {
	const text = "def reserve(item):\n    # 扣减库存\n    pass\n"
	wide := []byte{0xff, 0xfe}
	for _, r := range text {
		wide = append(wide, byte(r), byte(r>>8))
	}
	s := start(t, map[string]string{"a.py": text, "b.py": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "c.py": string(wide)})
	results := s.find("reserve 库存")
	require.Len(t, results, 3)
	for _, result := range results {
		result.Path = results[0].Path
		assert.Equal(t, results[0], result)
	}
}

func TestImportsLiftWhatTheBestFileUses(t *testing.T) {
	s := start(t, map[string]string{
		"src/checkout.ts": "import { x } from './b'\nexport function checkoutBasket() {}\n",
		"src/a.ts":        "// basket\n", "src/b.ts": "// basket\n",
	})
	results := s.find("checkout basket")
	assert.Equal(t, "src/b.ts", results[1].Path)
	assert.Contains(t, results[1].Why, Clue{"import", "src/checkout.ts"})
}

func TestHistoryFollowsCommitsRenamesAndRewrites(t *testing.T) {
	s := start(t, gittest.Sample())
	assert.Empty(t, s.paths("flicker"))
	gittest.Write(t, s.root, "src/b.go", "package src\n\nfunc B() int { return 3 }\n")
	gittest.Commit(t, s.root, "Stop the flickering (#12)")
	result := s.first("flicker")
	assert.Equal(t, "src/b.go", result.Path)
	assert.Equal(t, Clue{"history", "Stop the flickering"}, result.Why[0])

	gittest.Git(t, s.root, "mv", "src/b.go", "src/moved.go")
	gittest.Commit(t, s.root, "Tidy")
	assert.Equal(t, []string{"src/moved.go"}, s.paths("flicker"))
	assert.Equal(t, []string{"src/moved.go"}, s.another().paths("flicker"))

	gittest.Git(t, s.root, "reset", "--hard", "HEAD~2")
	assert.Empty(t, s.paths("flicker"))
}

func TestAWordInsideALongerNameCounts(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// proxy\n", "reverseproxy.go": "// proxy\n"})
	result := s.first("proxies")
	assert.Equal(t, "reverseproxy.go", result.Path)
	assert.Contains(t, result.Why, Clue{"path", "proxies"})
}

func TestRecentWorkBreaksATie(t *testing.T) {
	s := start(t, map[string]string{"a.go": "// widget one\n", "b.go": "// widget two\n"})
	assert.Equal(t, []string{"a.go", "b.go"}, s.paths("widget"))
	gittest.Write(t, s.root, "b.go", "// widget six\n")
	gittest.Commit(t, s.root, "Adjust")
	assert.Equal(t, []string{"b.go", "a.go"}, s.paths("widget"))
}

func TestARepositoryWithoutCommits(t *testing.T) {
	s := start(t, nil)
	s.root = t.TempDir()
	gittest.Git(t, s.root, "init", "--quiet")
	assert.Empty(t, s.paths("widget"))
	gittest.Write(t, s.root, "a.go", "// widget\n")
	assert.Equal(t, []string{"a.go"}, s.another().paths("widget"))
}

func TestChineseQueriesFindTheEntriesThatAociKeeps(t *testing.T) {
	s := start(t, nil)
	program := aocitest.Program(t)
	s.root = aocitest.Indexed(t, program, "shop")
	assert.Empty(t, s.paths("退款"))
	gittest.Write(t, s.root, "src/b.go", "package src\n\nfunc B() int { return 3 }\n")
	assert.Empty(t, s.paths("退款"))
	aocitest.FillWith(t, program, s.root, func(c aocitest.Candidate) string { return c.Entry("处理订单退款并通知用户", "-") })
	gittest.Commit(t, s.root, "Describe")

	// A clone's section headers still name the first folder.
	clone := s.another()
	clone.root = t.TempDir()
	gittest.Git(t, s.root, "clone", "--quiet", ".", clone.root)
	for _, results := range [][]Hit{s.find("退款是怎么处理的"), clone.find("退款是怎么处理的")} {
		require.NotEmpty(t, results)
		assert.Equal(t, "src/b.go", results[0].Path)
		assert.Contains(t, results[0].Entry, "处理订单退款")
		assert.Equal(t, Clue{"entry", "退款, 处理"}, results[0].Why[0])
	}
}

func TestLimitsAndBadRequests(t *testing.T) {
	s := start(t, shop())
	answer, err := Search(t.Context(), s.store, Question{Root: s.root, Query: "proxy"})
	require.NoError(t, err)
	assert.Len(t, answer.Results, 8)
	answer, err = Search(t.Context(), s.store, Question{Root: s.root, Query: "zeppelin"})
	require.NoError(t, err)
	text, _ := json.Marshal(answer)
	assert.JSONEq(t, `{"results": []}`, string(text))

	var many []string
	for i := range 240 {
		many = append(many, fmt.Sprintf("%c%c", 'a'+i/20, 'a'+i%20))
	}
	assert.Contains(t, s.paths(strings.Join(many, " ")+" installer"), "README.md")

	for code, request := range map[string]Question{
		"search_query_empty":    {Root: s.root, Query: " \t\u3000"},
		"search_query_no_words": {Root: s.root, Query: "?! \xff x"},
		"search_query_long":     {Root: s.root, Query: strings.Repeat("字", MaxQueryLength+1)},
		"search_limit":          {Root: s.root, Query: "proxy", Limit: MaxLimit + 1},
		"folder_missing":        {Root: s.root + "-gone", Query: "proxy"},
		"git_not_repository":    {Root: t.TempDir(), Query: "proxy"},
	} {
		_, err := Search(t.Context(), s.store, request)
		assert.Equal(t, code, fault.Code(err))
	}
}
