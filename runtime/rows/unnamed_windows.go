package rows

import (
	"cmp"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// deleteOnClose is FILE_FLAG_DELETE_ON_CLOSE, which os.OpenFile passes on to Windows.
const deleteOnClose = 0x04000000

// CreateUnnamed makes a private temporary file that is gone once it is closed, even by a kill.
func CreateUnnamed(dir string) (*os.File, error) {
	name := filepath.Join(cmp.Or(dir, os.TempDir()), "sqlc-gen-spill-"+strconv.FormatUint(rand.Uint64(), 36))
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
}
