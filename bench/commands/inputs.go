package main

import (
	"fmt"
	"strings"
)

const releaseImage = "registry.example.com/ocp-release:4.19.0-x86_64"

// installConfig is for machines of the user's own, so neither program needs a network.
const installConfig = anyConfig + "platform: {none: {}}\n"

const anyConfig = `apiVersion: v1
baseDomain: example.com
metadata: {name: bench}
pullSecret: '{"auths":{"registry.example.com":{"auth":"ZHVtbXk6ZHVtbXk="}}}'
sshKey: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f
`

const singleNodeConfig = `controlPlane: {name: master, replicas: 1}
compute: [{name: worker, replicas: 0}]
bootstrapInPlace: {installationDisk: /dev/vda}
`

// enlargement is what a large cluster adds to an install-config.
func enlargement() string {
	var text strings.Builder
	text.WriteString("compute: [{name: worker, replicas: 500}]\nimageDigestSources:\n")
	for i := range 500 {
		fmt.Fprintf(&text, "- source: source.example.com/team-%[1]d\n  mirrors: [mirror.example.com/team-%[1]d]\n", i)
	}
	return text.String()
}

// mixedKinds has two MachineConfigs in six. They are the most work, since they also merge.
var mixedKinds = []string{machineConfig, configMap, ingressController, machineConfig, deployment, subscription}

const machineConfig = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: added-NUMBER
  labels:
    machineconfiguration.openshift.io/role: worker
spec:
  config:
    ignition:
      version: 3.2.0
    storage:
      files:
      - path: /etc/added/NUMBER.conf
        mode: 0644
        contents:
          source: data:;base64,BASE64
    systemd:
      units:
      - name: added-NUMBER.service
        enabled: true
        contents: |
          [Service]
          ExecStart=/usr/bin/true
          [Install]
          WantedBy=multi-user.target
`

const pool = `apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfigPool
metadata: {name: added-NUMBER}
spec:
  machineConfigSelector:
    matchExpressions:
    - {key: machineconfiguration.openshift.io/role, operator: In, values: [worker, added-NUMBER]}
  nodeSelector:
    matchLabels: {node-role.kubernetes.io/added-NUMBER: ""}
---
apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  name: added-NUMBER
  labels: {machineconfiguration.openshift.io/role: added-NUMBER}
spec:
  config:
    ignition: {version: 3.2.0}
    storage:
      files:
      - {path: /etc/added/pool.conf, contents: {source: "data:;base64,BASE64"}}
`

const configMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: added-NUMBER, namespace: default}
binaryData: {blob: "BASE64"}
`

const ingressController = `apiVersion: operator.openshift.io/v1
kind: IngressController
metadata: {name: added-NUMBER, namespace: openshift-ingress-operator}
spec:
  domain: apps-NUMBER.example.com
  replicas: 2
  endpointPublishingStrategy: {type: HostNetwork}
`

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: added-NUMBER, namespace: default}
spec:
  selector:
    matchLabels: {app: added-NUMBER}
  template:
    metadata:
      labels: {app: added-NUMBER}
    spec:
      containers:
      - name: main
        image: registry.example.com/app:NUMBER
        ports: [{containerPort: 8080}]
        resources:
          requests: {cpu: 100m, memory: 64Mi}
`

const subscription = `apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: added-NUMBER, namespace: openshift-operators}
spec: {channel: stable, name: added-NUMBER, source: redhat-operators, sourceNamespace: openshift-marketplace}
`
