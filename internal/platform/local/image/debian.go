package image

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"strings"
)

// Keyring holds the keys that sign Debian's packages. Ubuntu does not install it by default.
const Keyring = "/usr/share/keyrings/debian-archive-keyring.gpg"

// installDebian makes a root with the recipe's packages, and fits it to run as a container.
func (i Image) installDebian(ctx context.Context) error {
	_, err := runApart(exec.CommandContext(ctx, "mmdebstrap",
		"--mode=root", "--variant=essential", "--format=directory", "--keyring="+Keyring,
		"--include="+strings.Join(packages, ","),
		"--dpkgopt=force-unsafe-io", "--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*",
		debianRelease, string(i)))
	if err != nil {
		return err
	}
	if _, err := i.run(ctx, "/bin/sh", "-ec", addCoreUser); err != nil {
		return err
	}
	var errs []error
	for _, pattern := range removed {
		matches, err := fs.Glob(os.DirFS(string(i)), strings.TrimPrefix(pattern, "/"))
		errs = append(errs, err)
		for _, match := range matches {
			errs = append(errs, os.RemoveAll(i.Path(match)))
		}
	}
	for _, unit := range maskedUnits {
		errs = append(errs, os.Symlink(os.DevNull, i.Path("/etc/systemd/system/"+unit)))
	}
	for _, file := range files {
		errs = append(errs, i.WriteFile(file.path, file.mode, []byte(file.contents)))
	}
	return errors.Join(errs...)
}
