package browsertest

import (
	"fmt"
	"strings"
	"testing"
)

func TestASearchIsKeptExtendedAndOpened(t *testing.T) {
	m := newMachine(t)
	m.command("install")
	text := "package src\n\n" + strings.Repeat("var _ = 1\n", 80) + "\nfunc RefundOrder() {\n\tpassword = \"hunter2\"\n}\n"
	files := map[string]string{}
	for i := range 12 {
		files[fmt.Sprintf("src/refund%d.go", i)] = text
	}
	m.attached("shop", files)
	m.drive("search", nil)
}
