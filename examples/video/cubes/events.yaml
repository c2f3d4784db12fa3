fact: events
partition: dt

computed:
  long_view: duration_ms >= 30000

joins:
  - {table: videos, as: v, type: left, keys: {video_id: id}}

# In row-key order: a filter on the first dimensions reads the least.
dimensions: [dt, action, page, platform, country, city, v.genre, video_id, long_view]

# Without groups there would be a cuboid for each of the 511 sets of dimensions.
groups:
  - include: [dt, action, page, platform, country, city]
    mandatory: [dt, action]
    hierarchies: [[country, city]]
  - include: [dt, action, v.genre, video_id, long_view]
    mandatory: [dt, action]
    hierarchies: [[v.genre, video_id]]

measures:
  - count(*)
  - sum(duration_ms)
  - avg(duration_ms)
  - count(distinct user_id) # Exact, over any span of days.
