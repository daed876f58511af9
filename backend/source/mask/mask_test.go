package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// In each form, § stands for the secret.
var secretForms = map[string][]string{
	"a.sh": {
		`export DB_PASSWORD=§`, `DB_PASSWORD="§"`, `PGPASSWORD=§ psql shop`, `: "${DB_PASSWORD:-§}"`, `docker run -e MYSQL_ROOT_PASSWORD=§ mysql`,
		`login --password § --verbose`, `login --password=§`, `mysql -u root -p§ shop`, `curl -u admin:§ https://example.invalid`,
		`curl -H "Authorization: Bearer §" x`, `sshpass -p '§' ssh x`, `redis-cli -h db -a § ping`, `docker login -u ann -p § hub`,
	},
	"a.bat":      {`set DB_PASSWORD=§`, `set "DB_PASSWORD=§"`},
	"a.ps1":      {`$password = "§"`, `$env:API_KEY = '§'`, `$pwd = ConvertTo-SecureString "§" -AsPlainText`, `Connect -Password '§'`},
	"Dockerfile": {`ENV DB_PASSWORD §`, `ENV A=1 DB_PASSWORD=§`, `ARG NPM_TOKEN=§`},
	"Makefile":   {`PASSWORD ?= §`, `API_KEY := §`},
	"redis.conf": {`requirepass §`, `masterauth §`},
	"a.ini":      {`password = §`, `; password = §`, `api_key = § ; ours`, `password = § ; the admin's password.`},
	"a.properties": {
		`spring.datasource.password=§`, `api.key=§`, `db.password.prod=§`, `#db.password=§`, `url=jdbc:mysql://db/shop?user=a&password=§&ssl=1`,
	},
	"a.yaml": {
		`password: §`, `  password: § # ours`, `password: '§'`, `  - DB_PASSWORD=§`, `password: ${DB_LOGIN:§}`, `db: {user: a, password: §}`,
		"- name: DB_PASSWORD\n  value: §", "- name: DB_PASSWORD\n  value: \"§\"", "password: |\n  §\n  §\nuser: a", `url: postgres://app:§@db/shop`,
		"kind: Secret\ndata:\n  anything: §\n---\nkind: ConfigMap\ndata:\n  colour: red", `url: redis://:§@cache`, `SECRET_KEY_BASE: §`,
		"api_token: >-\n  §\n  §", `env: [{name: DB_PASSWORD, value: §}]`,
	},
	"a.json": {
		`{"password": "§"}`, `{"name": "DB_PASSWORD", "value": "§"}`, `{"value": "§", "name": "DB_PASSWORD"}`, `"{\"password\":\"§\"}"`,
		`"Default": "Server=db;User Id=a;Password=§;Encrypt=true"`, `"args": ["--password", "§"]`, `"client_secret" : "§"`,
	},
	"a.xml": {
		`<property name="password" value="§"/>`, `<add key="ApiKey" value="§" />`, `<password>§</password>`, `<property name="password">§</property>`,
		"<name>db.password</name>\n<value>§</value>", "<key>Password</key>\n<string>§</string>", `<user password="§"/>`,
		`<property value="§" name="password"/>`, `<password><![CDATA[§]]></password>`, `<property name="password"><value>§</value></property>`,
		`<add connectionString="Data Source=db;Pwd=§" />`, `<db.password>§</db.password>`,
	},
	"a.ts": {
		`const dbPassword: string = "§"`, "const apiKey = `§`", `auth: { user: 'a', pass: '§' }`, `process.env.JWT_SECRET || '§'`,
		`if (password === "§") {`, "const accessToken =\n  '§'", `private readonly secret?: string | null = '§';`,
	},
	"a.py": {
		`os.environ["DB_PASSWORD"] = "§"`, `os.getenv("DB_PASSWORD", "§")`, `connect(user="a", password="§")`, `SECRET_KEY = b'§'`,
		`password: Optional[str] = "§"`, `password = """§"""`, `env("API_TOKEN", default="§")`, `os.getenv("PASSWORD") or "§"`,
		`dsn = "host=db password=§ dbname=shop"`, `get(url, auth=("admin", "§"))`, `HTTPBasicAuth(user, '§')`,
	},
	"a.go": {
		`password := "§"`, `var password string = "§"`, `jwtSecret = []byte("§")`, `Password: "§",`, `os.Setenv("DB_PASSWORD", "§")`,
		`sql.Open("mysql", "root:§@tcp(db:3306)/shop")`, `request.SetBasicAuth("admin", "§")`, `url.UserPassword(c.User, "§")`,
		`// user "a" pass "§"`,
	},
	"A.java":   {`private static final String PASSWORD = "§";`, `source.setPassword("§");`, `props.put("password", "§");`, `password.equals("§")`, `new ApiKey("§")`},
	"a.cs":     {`public string Password { get; set; } = "§";`, `var s = @"Server=db;Password=§;";`, `const string ApiKey = @"§";`, `new NetworkCredential("sa", "§")`},
	"a.vb":     {`Dim password As String = "§"`},
	"a.kt":     {`val apiKey: String = "§"`},
	"a.rs":     {`const PASSWORD: &'static str = "§";`, `let password = String::from("§");`, `password: Some("§".into()),`},
	"a.c":      {`#define WIFI_PASSWORD "§"`, `char password[] = "§";`, `const wchar_t *pwd = L"§";`},
	"a.php":    {`define('DB_PASSWORD', '§');`, `'password' => '§',`, `$db['pass'] = "§";`, `env('DB_PASSWORD', '§')`},
	"a.rb":     {`:password => "§"`, `ENV["API_KEY"] ||= "§"`},
	"a.r":      {`password <- "§"`},
	"a.gradle": {`storePassword "§"`},
	"a.tf":     {"variable \"db_password\" {\n  type = string\n  default = \"§\"\n}"},
	"a.sql":    {`CREATE USER a WITH PASSWORD '§';`, `CREATE USER a IDENTIFIED BY '§';`, `ALTER USER a IDENTIFIED WITH sha2 BY '§';`},
	"a.md":     {`Password: §`, `- **Password**: §`, "密码：§", "    export API_KEY=§"},
}

func TestALiteralBesideASecretNameIsMasked(t *testing.T) {
	for _, secret := range []string{"hunter2x9", "swordfish", "Tr0ub4dor#3!", "a1B2c3D4e5F6g7H8+i9=="} {
		for file, forms := range secretForms {
			for _, form := range forms {
				text := "\n" + strings.ReplaceAll(form, "§", secret) + "\n"
				assert.Equal(t, "\n"+strings.ReplaceAll(form, "§", Hidden)+"\n", Text(file, text), "%s: %s", file, text)
			}
		}
	}
}

func TestUnusualValuesAreMaskedWhole(t *testing.T) {
	random := strings.Repeat("a1B", 12)
	for _, c := range []struct{ file, text, want string }{
		{"a.yaml", "password: correct horse battery", "password: •••"},
		{"a.properties", "db.password=correct horse battery", "db.password=•••"},
		{"a.py", `# You must pass "hunter2".`, `# You must pass "•••".`},
		{"a.go", `use("sk-` + random + `")`, `use("•••")`},
		{"a.conf", "api_key = a1B2c3D4 // ours", "api_key = ••• // ours"},
		{"a.yaml", "password: Hunter2\t# the old password", "password: •••\t# the old password"},
		{"a.py", `password = "correct horse battery"`, `password = "•••"`},
		{"a.py", `password = "it\"s"`, `password = "•••"`},
		{"a.py", `SECRET_KEY = "my secret key"`, `SECRET_KEY = "•••"`},
		{"a.py", `SECRET_KEY = "dev"`, `SECRET_KEY = "•••"`},
		{"a.py", "password = 123456", "password = •••"},
		{"a.py", "secret = '''\n  abc\n\n  def\n'''", "secret = '''\n  •••\n\n  •••\n'''"},
		{"a.sql", "PASSWORD 'it''s'", "PASSWORD '•••'"},
		{"A.java", `secret = "abc" + "def";`, `secret = "•••";`},
		{"a.cs", `"Server=db;Password=two words;A=1"`, `"Server=db;Password=•••;A=1"`},
		{"a.go", "// password: hunter2 for now", "// password: ••• for now"},
		{"a.go", "`\nDB_PASSWORD=hunter2\n`", "`\nDB_PASSWORD=•••\n`"},
		{"a.go", `"postgres://a:p@ss@db/x"`, `"postgres://a:•••@db/x"`},
		{"a.go", `key := "` + random + `"`, `key := "•••"`},
		{"a.go", `use("ghp_` + random + `")`, `use("•••")`},
		{"a.go", `use("eyJ` + random + "." + strings.Repeat(random, 20) + `")`, `use("•••")`},
	} {
		assert.Equal(t, c.want, Text(c.file, c.text))
	}
}

var ordinaryCode = map[string][]string{
	"a.go": {
		`password := os.Getenv("DB_PASSWORD")`, "Password string `json:\"password\" db:\"pw\"`", `if password == "" {`, `token = next`,
		`log.Print("password: " + password + "\n")`, `errors.New("wrong password: try again")`, `fmt.Sprintf("password=%s host=%s", a, b)`,
		`const passwordHeader = "X-Password"`, `secret := getSecret("database")`, `"%s:%s@tcp(%s)/shop"`, `maxTokens = 100000`,
		`// The token: a word that the user's shell gave us.`, `const tokenURL = "https://example.invalid/oauth2/v1"`,
	},
	"a.ts": {
		`password: string;`, `type={hidden ? "password" : "text"}`, `const fields = ["user", "password", "email"]`, `password: form.password,`,
		`password: "Enter your password",`, `password: "请输入密码",`, `credentials: "include",`, `{ token: "keyword" }`, `key="row12"`,
		"Authorization: `Bearer ${token}`", "`postgres://${user}:${password}@db`", `Authorization: "Bearer " + token + "x"`,
		`RESET_PASSWORD = "reset_password"`, `<input type="password" name="password" />`, `password: "********"`, `token => token.text`,
		`lastToken === "TK_CONTENT"`, `<Strength :password="modelValue" />`, `class="sk-spinner-rotating-plane"`, `"jsonwebtoken": "^9.0.3"`,
		`animation: sk-chasingDotsBounce 2s`, `new ApiKey("Authorization", "Authorization", "header")`, `const API_KEY = "X-Auth-Token"`,
	},
	"a.py": {
		`connect(password=password)`, `password = input("Password: ")`, `def check(password: str, token: str = None):`, `password = password2`,
		`password = request.form["password"]`, `"UPDATE users SET password = ? WHERE id = ?"`, `f"password={password}"`, "if ok:\n    pass\n'text'",
		`sql = "password='" + password + "'"`, `"password=%(password)s"`, `eos_token = "<eos>"`, `PASSWORD_MIN_LENGTH = 12`,
		`'Cannot pass "subdomain" with "base_url".'`, `# Remember to pass 'strict'.`, `auth=(user, password)`,
	},
	"a.yaml": {
		`password: ${DB_PASSWORD}`, `token: ${{ secrets.TOKEN }}`, `password: "{{ vault_password }}"`, `password: !Ref Password`, "password:\n  type: string",
		"- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      key: password", `id-token: write`, `password: # set it`, `use_password: false`,
		`password_file: /run/secrets/db`, `secretName: shop-tls`, `# Password: the one that you chose`, `key: cache-v2`,
		`password: ${DB_PASSWORD:?Variable not set}`, `test: ping --password="$$(cat /run/secrets/db)"`, `credentials: $HOME/.config/key.json`,
	},
	"a.sh":  {`PASSWORD=$1`, `PASSWORD="$DB_PASSWORD"`, `TOKEN=$(cat file)`, `echo "Password: "`, `mysql -p shop`, `docker login hub && docker run -p 80:80 web`, `cd "$PWD" && ls "a"`},
	"a.xml": {`password = #{password}`, `<result property="password" column="password"/>`, `<password>${env.PW}</password>`},
	"a.rs":  {`let token: Token<'a> = lexer.next();`, `Token::Word => "word",`, `fn f(password: &'a str, b: &'a str)`, `Vec<Token>, a < b`},
	"a.sql": {`password varchar(100) default '' comment '密码',`},
	"a.md":  {`Use the --password option.`, `Token: a unit of text.`, "Set `password` to `yours`.", `See http://localhost:3000/@me`},
}

func TestCodeThatOnlyMentionsASecretStaysAsItIs(t *testing.T) {
	for file, texts := range ordinaryCode {
		for _, text := range texts {
			assert.Equal(t, text+"\n", Text(file, text+"\n"), file)
		}
	}
}

func TestAnyTextKeepsItsLinesAndStaysUTF8(t *testing.T) {
	pieces := []string{
		"password", "token", "key", "密码", "name", "value", "=", ":", "：", " ", "\n", "\n  ", `"`, "'", "`", `"""`, `\`, "<", ">", "</", "${", "}",
		"-", "|", "(", ",", ";", "://", "@", "@tcp(", "hunter2", "é", "Bearer ", "\nkind: Secret\ndata:\n", "\n---", "#",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var text strings.Builder
		for range random.IntN(14) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		masked := Text([]string{"a.go", "a.yaml", "a.md"}[random.IntN(3)], text.String())
		require.Equal(t, strings.Count(text.String(), "\n"), strings.Count(masked, "\n"), "%q", text.String())
		require.True(t, utf8.ValidString(masked), "%q", text.String())
	}
}

// Each rate must stay the same from the small size to the large one.
func BenchmarkOneLongLine(b *testing.B) {
	for _, unit := range []string{"token=", "password ", `key="`, "<password>", "a://b:", "name:token value:", "${token:", ";pwd=$A ", "sk-"} {
		for label, size := range map[string]int{"64KiB": 64 << 10, "1MiB": 1 << 20} {
			text := `"` + strings.Repeat(unit, size/len(unit))
			for _, file := range []string{"a.js", "a.yaml"} {
				b.Run(unit+"/"+file+"/"+label, func(b *testing.B) {
					b.SetBytes(int64(len(text)))
					for b.Loop() {
						Text(file, text)
					}
				})
			}
		}
	}
}
