<h2>Your order</h2>
<p class="total">Total 42</p>

<style>
.total {
  font-size: 20px;
}
</style>
