package author

import "time"

// No test waits for a real back-off.
func init() { firstPause = time.Millisecond }
