//go:build unix

package toolchain

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// checkPrivate fails if another user could replace a file in dir, and so have their code run.
func checkPrivate(dir string) error {
	for path := dir; ; path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		owner := info.Sys().(*syscall.Stat_t)
		foreign := owner.Uid != 0 && int(owner.Uid) != os.Geteuid()
		// Many systems give each user a group of their own, and let it write.
		shared := info.Mode()&0o002 != 0 || info.Mode()&0o020 != 0 && (path == dir || int(owner.Gid) != os.Getegid())
		guarded := info.Mode()&fs.ModeSticky != 0 && path != dir
		if foreign || shared && !guarded {
			return fmt.Errorf("other users can write to %s", path)
		}
		if path == filepath.Dir(path) {
			return nil
		}
	}
}

// cancelWithChildren makes cancelling cmd end the compilers and linkers that it started too.
func cancelWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
