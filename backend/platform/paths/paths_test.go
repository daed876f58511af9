package paths

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWindowsSpellings(t *testing.T) {
	assert.Equal(t, key("windows", `D:\Code\Demo\`), key("windows", `d:/code/demo`))
	assert.Equal(t, key("windows", `\\wsl$\Ubuntu\home\a`), key("windows", `\\WSL.localhost\ubuntu\home\a`))
	assert.NotEqual(t, key("windows", `\\wsl$\Ubuntu\home\a`), key("windows", `\\wsl$\Ubuntu\home\A`))
	assert.NotEqual(t, key("linux", "/code/Demo"), key("linux", "/code/demo"))
}
