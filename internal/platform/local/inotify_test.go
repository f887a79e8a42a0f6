package local

import (
	"strings"
	"testing"

	"slipway/internal/platform/local/plan"
)

func TestDefaultInotifyLimitHoldsOneExampleCluster(t *testing.T) {
	var nodes []plan.Node
	for _, role := range []plan.Role{plan.Bootstrap, plan.Master, plan.Master, plan.Master, plan.Worker, plan.Worker} {
		nodes = append(nodes, plan.Node{Role: role})
	}
	if err := fitsInotify(nodes, 20, 128); err != nil {
		t.Error(err)
	}
	if err := fitsInotify(nodes, 120, 128); err == nil || !strings.Contains(err.Error(), "sysctl fs.inotify.max_user_instances=1024") {
		t.Errorf("got %v", err)
	}
}
