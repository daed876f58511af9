package main

import (
	"errors"
	"os"
	"path/filepath"

	"aocitray/backend/release"
	"aocitray/backend/release/releasetest"
)

var demoFiles = map[string]string{
	"README.md":       "# Demo project\n\nMade by the AOCI Tray demo, and deleted when it ends.\n",
	"shop/cart.py":    "def total(prices):\n    return sum(prices)\n",
	"shop/payment.py": "def charge(card, amount):\n    return card.debit(amount)\n",
	"shop/stock.py":   "def available(stock, item):\n    return stock.get(item, 0) > 0\n",
}

// demo runs the real app against a stand-in for aoci. No package holds any of this.
func demo() error {
	home, err := os.MkdirTemp("", "aoci-tray-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	project := filepath.Join(home, "demo-project")
	if err := demoProject(project); err != nil {
		return err
	}
	if err := os.Mkdir(filepath.Join(home, ".dsh"), 0o755); err != nil {
		return err
	}
	releases := releasetest.Start()
	defer releases.Close()
	if err := offerStandIn(releases, home); err != nil {
		return err
	}

	say("DEMO: aoci is a stand-in, no model is reached, and all is deleted when you quit")
	say("when the guide asks for a project, choose %s", project)
	const dir = "build/cache/demo"
	t := host()
	t.stamps = []string{"aocitray/backend/buildinfo.Name=AOCI Tray (demo)"}
	env := demoEnv(home, releases.URL)
	err = buildAndStart(dir, t, env)

	// Deleting the home would leave the login entry, registry keys and keyring items behind.
	withdraw := withEnv(command(filepath.Join(dir, t.console()), "withdraw"), env...)
	withdraw.Stdout = nil
	return errors.Join(err, run(withdraw))
}

// offerStandIn builds the stand-in in dir, and has the server offer it as the pinned aoci.
func offerStandIn(releases *releasetest.Server, dir string) error {
	standIn := filepath.Join(dir, host().exe("stand-in"))
	build := command("go", "build", "-o", standIn, "-ldflags", "-X main.version="+release.Pinned, "./backend/aoci/aocitest/standin")
	if err := run(withEnv(build, "CGO_ENABLED=0")); err != nil {
		return err
	}
	return releases.Add(release.Pinned, standIn)
}

// demoEnv keeps the app in the scratch home, and points DSH's model at a closed port.
func demoEnv(home, releasesURL string) []string {
	const nowhere = "http://127.0.0.1:1"
	return []string{
		"AOCI_TRAY_HOME=" + filepath.Join(home, "data"),
		"AOCI_TRAY_BIN_DIR=" + filepath.Join(home, "bin"),
		"AOCI_TRAY_RELEASES=" + releasesURL,
		"XDG_CONFIG_HOME=" + filepath.Join(home, "config"),
		"XDG_DATA_HOME=" + filepath.Join(home, "share"),
		"DSH_HOME=" + filepath.Join(home, ".dsh"),
		"DSH_TELEMETRY_DISABLED=1",
		"DEEPSEEK_API_KEY=",
		"DEEPSEEK_BASE_URL=" + nowhere,
		"DEEPSEEK_SEARCH_BASE_URL=" + nowhere,
	}
}

func demoProject(root string) error {
	for name, content := range demoFiles {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return run(
		commandIn(root, "git", "init", "--quiet"),
		commandIn(root, "git", "add", "--all"),
		commandIn(root, "git", "-c", "user.name=Demo", "-c", "user.email=demo@example.invalid", "commit", "--quiet", "--no-gpg-sign", "--message", "Start"),
	)
}
