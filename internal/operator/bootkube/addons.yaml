# What a local cluster needs besides the install directory's manifests, most urgent first.
# ${NAME} stands for a value from objects.go.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:node-bootstrapper
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:node-bootstrapper"}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "${JOINING_USER}"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:kubelet-api
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:kubelet-api-admin"}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: "${API_SERVER_USER}"}
---
# A node may read these as soon as its pods mount them. But the API server learns that a
# moment after the kubelet does, and a kubelet that is refused pauses for a second or more.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "slipway:add-on-volumes", namespace: kube-system}
rules:
- {apiGroups: [""], resources: [configmaps], resourceNames: [coredns, kube-root-ca.crt], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "slipway:add-on-volumes", namespace: kube-system}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "slipway:add-on-volumes"}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:nodes"}
---
apiVersion: v1
kind: Namespace
metadata: {name: openshift-config}
---
apiVersion: v1
kind: Namespace
metadata: {name: openshift-machine-api}
---
apiVersion: v1
kind: Namespace
metadata: {name: openshift-machine-config-operator}
---
# `oc debug node` asks for this class.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: openshift-user-critical}
value: 1000000000
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: kube-proxy, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:kube-proxy
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:node-proxier"}
subjects:
- {kind: ServiceAccount, name: kube-proxy, namespace: kube-system}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kube-proxy, namespace: kube-system}
spec:
  selector:
    matchLabels: {k8s-app: kube-proxy}
  template:
    metadata:
      labels: {k8s-app: kube-proxy}
    spec:
      serviceAccountName: kube-proxy
      priorityClassName: system-node-critical
      hostNetwork: true
      tolerations:
      - operator: Exists
      containers:
      - name: kube-proxy
        image: ${KUBE_PROXY_IMAGE}
        command:
        - kube-proxy
        - --proxy-mode=nftables
        - --cluster-cidr=${POD_NETWORK}
        # Zero leaves each of these alone: they are the host's, or beyond a container's rights.
        - --conntrack-max-per-core=0
        - --conntrack-tcp-timeout-established=0
        - --conntrack-tcp-timeout-close-wait=0
        - --oom-score-adj=0
        env:
        - {name: KUBERNETES_SERVICE_HOST, value: "${API_HOST}"}
        - {name: KUBERNETES_SERVICE_PORT, value: "${API_PORT}"}
        securityContext:
          capabilities: {add: [NET_ADMIN]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: coredns, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: slipway:coredns
rules:
- {apiGroups: [""], resources: [endpoints, namespaces, pods, services], verbs: [list, watch]}
- {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: slipway:coredns
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "slipway:coredns"}
subjects:
- {kind: ServiceAccount, name: coredns, namespace: kube-system}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: coredns, namespace: kube-system}
data:
  Corefile: |
    .:5353 {
        errors
        ready
        reload
        kubernetes cluster.local in-addr.arpa {
            pods insecure
            fallthrough in-addr.arpa
        }
        forward . /etc/resolv.conf
    }
---
apiVersion: v1
kind: Service
metadata:
  name: kube-dns
  namespace: kube-system
  labels: {k8s-app: kube-dns}
spec:
  clusterIP: ${DNS_ADDRESS}
  selector: {k8s-app: kube-dns}
  # With a server on each node, a node that stops takes no other's DNS with it.
  trafficDistribution: PreferSameNode
  ports:
  - {name: dns, protocol: UDP, port: 53, targetPort: 5353}
  - {name: dns-tcp, protocol: TCP, port: 53, targetPort: 5353}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: coredns, namespace: kube-system}
spec:
  selector:
    matchLabels: {k8s-app: kube-dns}
  template:
    metadata:
      labels: {k8s-app: kube-dns}
    spec:
      serviceAccountName: coredns
      priorityClassName: system-node-critical
      dnsPolicy: Default
      tolerations:
      - operator: Exists
      containers:
      - name: coredns
        image: ${COREDNS_IMAGE}
        command: [coredns, -conf, /etc/coredns/Corefile]
        # Going through the load balancer, it need not wait for kube-proxy.
        env:
        - {name: KUBERNETES_SERVICE_HOST, value: "${API_HOST}"}
        - {name: KUBERNETES_SERVICE_PORT, value: "${API_PORT}"}
        readinessProbe:
          httpGet: {path: /ready, port: 8181}
          periodSeconds: 1
          failureThreshold: 10
        securityContext:
          runAsUser: 65534
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: config, mountPath: /etc/coredns}
      volumes:
      - name: config
        configMap: {name: coredns}
