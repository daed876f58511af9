package version

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOrder(t *testing.T) {
	rising := []string{"dev", "0.1.0-beta3", "0.1.0-rc5", "0.1.0-rc9", "0.1.0-rc10", "0.1.0-rc23", "0.1.0-rc100", "0.1.0", "0.2.0-rc1", "0.10.0"}
	for i, a := range rising {
		for j, b := range rising {
			assert.Equal(t, cmp.Compare(i, j), Compare(a, b), "%s against %s", a, b)
		}
	}
}

func TestOnlyVersionsAreValid(t *testing.T) {
	assert.True(t, Valid("0.1.0-rc21"))
	assert.True(t, Valid("1.0.0-rc.8"))
	for _, text := range []string{"", "1", "latest", "1.0.0/../x", "1.0.0-a b", "1.0.0-", "1.0.0-..", "1.0.0\n"} {
		assert.False(t, Valid(text), text)
	}
}
