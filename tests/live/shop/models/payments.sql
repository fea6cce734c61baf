select {{ var("payment_column", "id") }} as order_id from {{ ref("orders") }}
