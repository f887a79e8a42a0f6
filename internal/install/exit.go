package install

// ExitCode is a command's exit status. Scripts written for openshift-install rely on the numbers.
type ExitCode int

// The exit codes.
const (
	ExitFailure        ExitCode = 1
	ExitInstallConfig  ExitCode = 3
	ExitInfrastructure ExitCode = 4
	ExitBootstrap      ExitCode = 5
	ExitInstall        ExitCode = 6
	ExitOperators      ExitCode = 7
	ExitInterrupted    ExitCode = 8
)

// Wrap marks an error with this exit code. It returns nil for nil.
func (c ExitCode) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return &ExitError{Code: c, Err: err}
}

// ExitError is an error that chooses the command's exit code.
type ExitError struct {
	Code ExitCode
	Err  error
}

func (e *ExitError) Error() string { return e.Err.Error() }

func (e *ExitError) Unwrap() error { return e.Err }
