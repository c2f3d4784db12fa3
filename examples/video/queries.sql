-- Plays, viewers and hours watched, by day
SELECT dt, count(*) AS plays, count(DISTINCT user_id) AS viewers,
       round(sum(duration_ms) / 3600000, 1) AS hours
FROM events
WHERE action = 'play'
GROUP BY dt
ORDER BY dt;

-- Genres by their exact number of viewers over the whole week
SELECT v.genre, count(DISTINCT user_id) AS viewers, round(avg(duration_ms) / 1000, 1) AS seconds
FROM events LEFT JOIN videos v ON events.video_id = v.id
WHERE action = 'play'
GROUP BY v.genre
ORDER BY viewers DESC, v.genre
LIMIT 5;

-- Cities that shared the most from phones at the weekend
SELECT country, city, count(*) AS shares
FROM events
WHERE action = 'share' AND platform IN ('android', 'ios')
  AND dt BETWEEN '2024-03-02' AND '2024-03-03'
GROUP BY country, city
ORDER BY shares DESC, city
LIMIT 5;
