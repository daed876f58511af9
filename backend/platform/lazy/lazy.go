// Package lazy puts off work that would otherwise be done at every start of the program.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is for a package-level regular expression. It is compiled at its first use, so it costs
// no time and no memory in the many processes that never need it.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
