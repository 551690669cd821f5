# What `ray job submit --runtime-env=jobs/upload.yaml` sends to a cluster that has tdsc installed:
# the folders jobs/ and configs/, with any files of yours in them.
working_dir: .
excludes: ["/*", "!/.", "!/jobs", "!/configs"]  # Ray matches the folder itself too, as "."

# Variables for the job and its workers. Ray shows them to all who reach the job server.
# env_vars: {TDSC_DATA: "s3://my-bucket/corpora"}
