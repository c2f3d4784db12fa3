name: video

tables:
  events:
    path: data/events/*.csv # One file a day.
    columns: # Types that are not declared here are inferred.
      dt: date
      video_id: int
      duration_ms: bigint
  videos:
    path: data/videos.csv
    columns:
      id: int
