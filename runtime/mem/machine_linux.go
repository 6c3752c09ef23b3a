package mem

import (
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
)

func available() uint64 {
	var info syscall.Sysinfo_t
	_ = syscall.Sysinfo(&info) // it fails only for a bad address
	return withinGroups(os.DirFS("/"), info.Totalram*uint64(info.Unit))
}

// withinGroups lowers bytes to the limit of each control group around the process. In a
// container only the last parts of a group's path are mounted, which the way up reaches too.
func withinGroups(root fs.FS, bytes uint64) uint64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without it there are none
	for line := range strings.Lines(string(groups)) {
		_, line, _ = strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(line, ":")
		name, limitsMemory := map[string]string{"": "memory.max", "memory": "memory.limit_in_bytes"}[controllers]
		for group = path.Clean("/" + group); limitsMemory; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join("sys/fs/cgroup", controllers, group, name))
			if limit, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
				bytes = min(bytes, limit)
			}
			limitsMemory = group != "/"
		}
	}
	return bytes
}
