//go:build !unix

package toolchain

import (
	"os/exec"
	"time"
)

// checkPrivate relies on the access list that a user's cache folder inherits from their profile.
func checkPrivate(string) error { return nil }

// cancelWithChildren keeps a compiler that outlives cmd from delaying the cancellation.
func cancelWithChildren(cmd *exec.Cmd) { cmd.WaitDelay = 50 * time.Millisecond }
