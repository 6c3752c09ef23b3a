-- Three-valued logic, guarded failures, parameters, and names that Go cannot spell.
SELECT CASE WHEN "type" LIKE '%*/%' THEN 0 WHEN "2nd" > 0 THEN CAST("type" AS INTEGER) // "2nd" END AS "func",
       coalesce(weight * 2, :fallback) AS "重さ",
       "2nd" IN (1, 2) OR weight > 0.5 AS flagged
FROM parcels
WHERE :kind IS NULL OR "type" = :kind OR weight < "2nd";
