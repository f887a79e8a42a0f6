package bootkube

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"slipway/internal/kube"
	"slipway/internal/wait"
)

// reporter keeps the ConfigMap that the host waits on.
type reporter struct {
	api *kube.Client

	mu       sync.Mutex
	missing  map[string]string // by the goal that it is missing from
	reported map[string]string
}

// watching passes on to the host what a condition lacks.
func (r *reporter) watching(condition wait.Condition) wait.Condition {
	check := condition.Check
	condition.Check = func(ctx context.Context) error {
		err := check(ctx)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.missing, condition.Goal)
		if err != nil {
			r.missing[condition.Goal] = err.Error()
		}
		if len(r.missing) > 0 { // Otherwise the outcome is about to be reported.
			// Progress is a courtesy, and the next round tries again.
			_ = r.write(ctx, wait.Progressing, strings.Join(slices.Sorted(maps.Values(r.missing)), "; "))
		}
		return err
	}
	return condition
}

// write is not safe for concurrent use.
func (r *reporter) write(ctx context.Context, status, message string) error {
	report := corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: path.Base(wait.BootstrapReport)},
		Data:       map[string]string{"status": status},
	}
	if message != "" {
		report.Data["message"] = message
	}
	if maps.Equal(report.Data, r.reported) {
		return nil
	}
	err := kube.Put(ctx, r.api, wait.BootstrapReport, report)
	if err == nil {
		r.reported = report.Data
	}
	return err
}
