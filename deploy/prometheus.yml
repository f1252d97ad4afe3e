global:
  scrape_interval: 10s

scrape_configs:
  - job_name: dashboard
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["dashboard:8765"]

  # Compose's DNS gives an address for each replica.
  - job_name: workers
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9410
