# tdsc score INBOX --output STORE --config configs/nightly.yaml
targets: watchlists/us-2020.yaml
timezone: America/New_York
languages: [en]
keep_columns: []
keep_text: false
