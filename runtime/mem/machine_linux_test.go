package mem

import (
	"testing"
	"testing/fstest"
)

func TestControlGroupsLimitMemory(t *testing.T) {
	for want, files := range map[uint64]map[string]string{
		9000: {},
		8000: {"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.max": "8000\n"},
		7000: {"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "max\n", "sys/fs/cgroup/a/memory.max": "7000\n"},
		6000: {"proc/self/cgroup": "5:cpu:/x\n4:memory:/not/mounted\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "6000\n"},
	} {
		root := fstest.MapFS{}
		for name, text := range files {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := withinGroups(root, 9000); got != want {
			t.Errorf("%v gave %d, want %d", files, got, want)
		}
	}
	if DefaultLimit() <= 0 {
		t.Error("this machine has no default limit")
	}
}
